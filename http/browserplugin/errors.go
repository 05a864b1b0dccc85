package browserplugin

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/pluginhost/pluginhost/internal/plaintext"
)

const maxDetails = 20

// Refusal is a request that was turned down, and changed nothing. Any other
// error is a fault of the data directory.
type Refusal struct {
	// Status is the HTTP status that fits.
	Status  int      `json:"-"`
	Message string   `json:"error"`
	Details []string `json:"details,omitzero"`
}

func (r *Refusal) Error() string { return r.Message }

func refuse(status int, format string, args ...any) *Refusal {
	return &Refusal{Status: status, Message: fmt.Sprintf(format, args...)}
}

// invalid refuses a document for a list of problems.
func invalid(what string, problems []string) *Refusal {
	var details []string
	for _, problem := range problems[:min(len(problems), maxDetails)] {
		details = append(details, plaintext.Cut(problem, 500))
	}
	if len(problems) > maxDetails {
		details = append(details, fmt.Sprintf("and %d more", len(problems)-maxDetails))
	}
	return &Refusal{http.StatusBadRequest, what + " is not valid: " + strings.Join(details, "; "), details}
}
