package model

import (
	"bytes"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
)

// refusal is an error that the server reported: with a status, or inside an answer of status 200.
type refusal struct {
	status int
	header http.Header
	body   []byte
}

func (*refusal) Error() string { return "reported an error" }

// code is the status, or the one that a gateway put in its stream, having sent 200 already.
func (r *refusal) code() int {
	var report struct {
		Error struct {
			Code int `json:"code"`
		} `json:"error"`
	}
	if r.status == http.StatusOK && json.Unmarshal(r.body, &report, lenient()) == nil && report.Error.Code != 0 {
		return report.Error.Code
	}
	return r.status
}

// isBusy reports that the same request may succeed after a wait. Unpaid bills also come as 429.
func (r *refusal) isBusy() bool {
	const overloaded = 529 // Anthropic's
	return slices.Contains([]int{http.StatusTooManyRequests, http.StatusServiceUnavailable, overloaded}, r.code()) &&
		!bytes.Contains(r.body, []byte("insufficient_quota"))
}

// retryAfter reads the header, which holds seconds or a date.
func (r *refusal) retryAfter() (wait time.Duration, given bool) {
	const year = 365 * 24 * time.Hour
	value := r.header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, year.Seconds()) * float64(time.Second)), true
	}
	date, err := http.ParseTime(value)
	return min(max(time.Until(date), 0), year), err == nil
}

func seconds(wait time.Duration) int { return int((wait + time.Second - 1) / time.Second) }

// Only OpenAI has a code for a full context. The others each have their own words.
var fullContext = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)context[ _](length|size|window|limit|full)|(prompt|input) is too long|` +
		`maximum (prompt|model) length|maximum number of tokens|reduce the length|model token limit`)
})

// kind says which change to the request might help, or is nil.
func (r *refusal) kind(sentImages bool) error {
	code := r.code()
	switch {
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return nil
	case code == http.StatusRequestEntityTooLarge || fullContext().Match(r.body):
		return ErrContextFull
	// A server that knows only text often complains of the message's shape, and not of images.
	case sentImages && (code == http.StatusBadRequest || code == http.StatusUnprocessableEntity || bytes.Contains(bytes.ToLower(r.body), []byte("image"))):
		return ErrImagesRefused
	}
	return nil
}
