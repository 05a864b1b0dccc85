package pack

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/pluginsdk/pack/internal/npm"
)

// WithWorkspaceAdvice corrects the advice of a failed load, if the plugin imports a package that is installed
// outside its folder. The compiler cannot look there, so it says to install the package, which would change nothing.
func WithWorkspaceAdvice(dir string, err error) error {
	if err == nil {
		return nil
	}
	outside := npm.FindOutside(dir)
	isCause := func(message string) bool {
		return slices.ContainsFunc(outside.Names, func(name string) bool {
			return strings.Contains(message, `cannot import "`+name+`"`) || strings.Contains(message, `cannot import "`+name+"/")
		})
	}
	problems, ok := errors.AsType[pluginsdk.Problems](err)
	if !ok && isCause(err.Error()) {
		return fmt.Errorf("%w. That will not help here, because %s", err, workspaceAdvice(outside))
	}
	for i := range problems {
		if isCause(problems[i].Message) {
			problems[i].Suggestion = workspaceAdvice(outside)
		}
	}
	return err
}

func workspaceAdvice(outside npm.Outside) string {
	if outside.PNPM {
		return `pnpm keeps it outside the folder: run "pnpm --filter . deploy --legacy NEW_FOLDER" there and use that copy, or bundle the plugin`
	}
	command := []string{"npm install --workspaces=false --install-links --no-save"}
	plain := regexp.MustCompile(`^[\w@./-]+$`)
	for _, folder := range outside.Local {
		if !plain.MatchString(folder) {
			folder = "'" + strings.ReplaceAll(folder, "'", `'\''`) + "'"
		}
		command = append(command, folder)
	}
	return `npm keeps it outside the folder: run "` + strings.Join(command, " ") + `" there, or bundle the plugin`
}
