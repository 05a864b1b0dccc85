package main

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// lineEditor reads messages from the terminal, with editing and history.
type lineEditor struct {
	terminal *term.Terminal
	recent   [6]byte
	pasting  bool
}

func newLineEditor() *lineEditor {
	e := &lineEditor{}
	e.terminal = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{e, os.Stderr}, "> ")
	return e
}

// Read passes input on a byte at a time, to know whether a line break was
// pasted. The terminal says so only when the whole line was.
func (e *lineEditor) Read(p []byte) (int, error) {
	n, err := os.Stdin.Read(p[:1])
	if n == 1 {
		e.recent = [6]byte(append(e.recent[1:], p[0]))
		e.pasting = string(e.recent[:]) == "\x1b[200~" || e.pasting && string(e.recent[:]) != "\x1b[201~"
	}
	return n, err
}

// read returns one message, of several lines if they were pasted. Ctrl-D,
// Ctrl-C and the end of ctx give io.EOF, and it must not be called again.
func (e *lineEditor) read(ctx context.Context) (string, error) {
	input := int(os.Stdin.Fd())
	before, err := term.MakeRaw(input)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(input, before) }()
	if width, height, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 0 {
		_ = e.terminal.SetSize(width, height)
	}
	e.terminal.SetBracketedPasteMode(true)
	defer e.terminal.SetBracketedPasteMode(false)

	var lines []string
	done := make(chan error, 1)
	go func() {
		for {
			line, err := e.terminal.ReadLine()
			if lines = append(lines, line); !e.pasting || err != nil && !errors.Is(err, term.ErrPasteIndicator) {
				done <- err
				return
			}
		}
	}()
	select {
	case err := <-done:
		return strings.Join(lines, "\n"), err
	case <-ctx.Done():
		return "", io.EOF
	}
}
