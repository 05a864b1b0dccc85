package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/workerhost"
)

type grantFlags struct {
	hosts, private, folders, secretFiles []string
	yes                                  bool
}

func pluginGrantCommand(a *app) *cobra.Command {
	var given grantFlags
	command := a.onePlugin("grant ID|DIR", "Show the access that a plugin asks for, and grant it", func(ctx context.Context, target string, _ []string) error {
		return a.grant(ctx, target, given)
	})
	command.Long = command.Short + ".\n\nA value that you leave out stays as it was granted, or else is the author's suggestion.\nA suggested loopback or private address needs --private.\n" +
		`DIR is a plugin outside the data directory, for "plugin dev".`
	command.Example = "  sidecar plugin grant com.example.shop --host erp=https://erp.example.com --folder parts=~/parts"
	flags := command.Flags()
	flags.StringArrayVar(&given.hosts, "host", nil, "bind a host, as `NAME=ORIGIN`")
	flags.StringArrayVar(&given.private, "private", nil, "let the host `NAME` resolve to a loopback or private address")
	flags.StringArrayVar(&given.folders, "folder", nil, "bind a folder, as `NAME=PATH`")
	flags.StringArrayVar(&given.secretFiles, "secret-file", nil, "record in the grant where every copy finds a mounted secret, as `NAME=PATH`")
	flags.BoolVar(&given.yes, "yes", false, "grant it without asking")
	_ = errors.Join( // the flags exist
		command.RegisterFlagCompletionFunc("host", a.completeAccess("host", "=")),
		command.RegisterFlagCompletionFunc("private", a.completeAccess("host", "")),
		command.RegisterFlagCompletionFunc("folder", a.completeAccess("folder", "=")),
		command.RegisterFlagCompletionFunc("secret-file", a.completeAccess("secret", "=")))
	return a.withLimits(command)
}

func (f grantFlags) values() (values extensions.Values, err error) {
	origins, hostErr := pairs("--host", "ORIGIN", f.hosts, func(origin string) (string, error) { return origin, nil })
	values.Hosts = map[string]policy.Host{}
	for name, origin := range origins {
		values.Hosts[name] = policy.Host{Origin: origin}
	}
	for _, name := range f.private {
		values.Hosts[name] = policy.Host{Origin: origins[name], Private: true}
	}
	var folderErr, fileErr error
	values.Folders, folderErr = pairs("--folder", "PATH", f.folders, absolute)
	values.SecretFiles, fileErr = pairs("--secret-file", "PATH", f.secretFiles, absolute)
	return values, cmp.Or(hostErr, folderErr, fileErr)
}

func pairs(flag, what string, given []string, convert func(string) (string, error)) (values map[string]string, err error) {
	values = map[string]string{}
	for _, pair := range given {
		name, value, _ := strings.Cut(pair, "=")
		if name == "" || value == "" {
			return nil, fmt.Errorf("%s takes NAME=%s", flag, what)
		}
		if values[name] != "" {
			return nil, fmt.Errorf("%s has %s twice", flag, name)
		}
		if values[name], err = convert(value); err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
	}
	return values, nil
}

func (a *app) grant(ctx context.Context, target string, given grantFlags) error {
	values, err := given.values()
	if err != nil {
		return refusal(err)
	}
	review, err := a.extensions.ReviewAccess(target, &values)
	if errors.Is(err, extensions.ErrBadGrant) {
		if asked, err := a.extensions.ReviewAccess(target, nil); err == nil {
			showRequest(asked) // the reasons say which values to give
		}
	}
	if err != nil {
		return err
	}
	showRequest(review)
	if !given.yes {
		if !term.IsTerminal(int(os.Stdin.Fd())) {
			return refusal(errors.New("nothing was granted, because there is no terminal to ask on: pass --yes to grant this"))
		}
		fmt.Fprint(os.Stderr, "Grant this? [y/N] ")
		if answer, err := readLine(ctx, os.Stdin); err != nil || !slices.Contains([]string{"y", "yes"}, strings.ToLower(answer)) {
			return refusal(errors.New("nothing was granted"))
		}
	}
	if err := a.extensions.GrantPlugin(ctx, a.user(), target, review.Digest, values); err != nil {
		return err
	}
	a.sayWhatIsLeft("Granted.", target)
	return nil
}

// showRequest quotes each reason, so that the author's words cannot pass for ours.
func showRequest(review extensions.AccessReview) {
	signed := "unsigned"
	if review.Signer != "" {
		signed = "signed by " + review.Signer
	}
	say("%s (%s %s, %s) asks for:", review.Name, review.ID, review.Version, signed)
	item := func(title, why string, facts ...string) {
		say("")
		say("  %s", title)
		say("    Why: “%s”", strings.Join(strings.Fields(why), " "))
		for _, fact := range facts {
			say("    %s", fact)
		}
	}
	origins := map[string]string{}
	for _, host := range review.Hosts {
		origins[host.Name] = cmp.Or(host.Origin, "the host "+host.Name)
		item("Host "+host.Name+": "+cmp.Or(host.Origin, "no origin yet"), host.Why, factsOf(host)...)
	}
	for _, secret := range review.Secrets {
		state := "not set"
		if secret.File != "" {
			state = "read from " + secret.File
		} else if secret.Set {
			state = "set"
		}
		item("Secret "+secret.Name+": "+state, secret.Why, "It is sent only to "+origins[secret.Host]+". The plugin never holds it.")
	}
	for _, folder := range review.Folders {
		rights := "It can read every file in it."
		if folder.Write {
			rights = "It can read every file in it, and its write tools can change and delete them."
		}
		item("Folder "+folder.Name+": "+cmp.Or(folder.Path, "no path yet"), folder.Why, rights)
	}
	if review.Storage != nil {
		item("Storage", review.Storage.Why)
	}
	say("")
	if review.Added != nil {
		say("New since the last grant: %s.", strings.Join(review.Added, "; "))
	}
	if review.Hosts != nil {
		say("It can send all that it reads or is given to any of its hosts.")
	}
}

func factsOf(host extensions.HostReview) []string {
	facts := []string{"Read tools may use " + strings.Join(append([]string{"GET", "HEAD"}, host.ReadMethods...), ", ") + " without approval."}
	if host.Suggested != "" && host.Suggested == host.Origin {
		facts = append(facts, "This origin is the author's suggestion.")
	} else if host.Suggested != "" {
		facts = append(facts, "The author suggests "+host.Suggested+".")
	}
	if workerhost.IsPrivateOrigin(cmp.Or(host.Origin, host.Suggested)) {
		return append(facts, "It is on this machine or on a private network.")
	}
	if host.Private {
		facts = append(facts, "It may be on this machine or on a private network.")
	}
	if strings.HasPrefix(host.Origin, "http:") {
		facts = append(facts, "Requests to it are not encrypted.")
	}
	return facts
}

func (a *app) sayWhatIsLeft(done, target string) {
	review, _ := a.extensions.ReviewAccess(target, nil) // the change is made, whatever has become of the plugin
	switch {
	case review.Need != "":
		say("%s It can offer no tools yet, because %s", done, review.Need)
	case review.ID == target && a.extensions.CheckPlugin(target) == nil && !a.extensions.IsListed(target):
		say(`%s Next, run "sidecar plugin enable %s"`, done, target)
	default:
		say("%s", done)
	}
}

func pluginRevokeCommand(a *app) *cobra.Command {
	return a.onePlugin("revoke ID|DIR", "Withdraw a plugin's grant, and delete its secrets", func(ctx context.Context, target string, _ []string) error {
		had, err := a.extensions.RevokePlugin(ctx, a.user(), target)
		switch {
		case err != nil:
			return err
		case had:
			say("Revoked the grant of %s, and deleted its secrets. Any storage stays until it is uninstalled.", target)
		default:
			say("%s has no grant and no secret.", target)
		}
		return nil
	})
}

// completeAccess offers the names of one kind that the plugin in the first argument asks for.
func (a *app) completeAccess(kind, suffix string) cobra.CompletionFunc {
	return func(command *cobra.Command, given []string, begun string) (names []string, directive cobra.ShellCompDirective) {
		if directive = cobra.ShellCompDirectiveNoFileComp; len(given) != 1 || strings.Contains(begun, "=") || a.prepare(command) != nil {
			return nil, directive
		}
		review, _ := a.extensions.ReviewAccess(given[0], nil) // without it, there is nothing to offer
		byKind := map[string][]string{}
		for _, host := range review.Hosts {
			byKind["host"] = append(byKind["host"], host.Name+suffix)
		}
		for _, secret := range review.Secrets {
			byKind["secret"] = append(byKind["secret"], secret.Name+suffix)
		}
		for _, folder := range review.Folders {
			byKind["folder"] = append(byKind["folder"], folder.Name+suffix)
		}
		if suffix != "" {
			directive |= cobra.ShellCompDirectiveNoSpace
		}
		return byKind[kind], directive
	}
}
