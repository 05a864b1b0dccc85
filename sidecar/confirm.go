package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/internal/plaintext"
)

var (
	errNoTerminal = errors.New("a write tool needs a person's approval, and there is no terminal to ask on")
	errDeclined   = errors.New("the user did not approve the call, so it did not run")
)

// askOnTerminal is a catalog.Caller's Approve for a person at the terminal.
func askOnTerminal(ctx context.Context, tool *catalog.Tool, arguments []byte) error {
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return errNoTerminal
	}
	say("%s, of the %s %s (%s), can change things. Its arguments:", tool.Name, tool.Origin, tool.OwnerName, tool.Owner)
	fmt.Fprintf(os.Stderr, "%s\nRun it once? [y/N] ", plaintext.Reveal(indentJSON(arguments)))
	answer, err := readLine(ctx, os.Stdin)
	if answer = strings.ToLower(answer); err != nil || answer != "y" && answer != "yes" {
		return errDeclined
	}
	return nil
}

// readLine reads no further than the line's end, and gives up when ctx ends.
func readLine(ctx context.Context, input io.Reader) (string, error) {
	var line []byte
	done := make(chan error, 1)
	go func() {
		var next [1]byte
		for {
			if _, err := io.ReadFull(input, next[:]); err != nil || next[0] == '\n' {
				done <- err
				return
			}
			line = append(line, next[0])
		}
	}()
	select {
	case err := <-done:
		return strings.TrimSpace(string(line)), err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
