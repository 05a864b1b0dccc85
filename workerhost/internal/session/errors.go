package session

import (
	"errors"
	"fmt"
)

// The kinds of failure that package workerhost shows.
var (
	ErrTimeout    = errors.New("timed out")
	ErrCrashed    = errors.New("the plugin crashed")
	ErrMemory     = errors.New("it passed its memory limit")
	ErrNotRunning = errors.New("not running")
)

var (
	// ErrNotBegun is a call whose worker died before it started. It may go to another.
	ErrNotBegun = errors.New("the worker ended before the call began")
	// ErrTakenBack is ErrNotBegun for a worker that lives, and was busy.
	ErrTakenBack = Errorf(ErrNotBegun, "the call was taken back from a busy worker")
	// ErrStopped is the cause of an end that is no crash.
	ErrStopped = Errorf(ErrNotRunning, "the plugin was stopped")
	// ErrProtocol is a worker that sent what it must not.
	ErrProtocol = fmt.Errorf("%w: its worker broke the protocol, perhaps because the program prints before it calls workerhost.Main", ErrCrashed)

	errStuck = fmt.Errorf("%w: its code %w without a break, so its worker was killed", ErrCrashed, Errorf(ErrTimeout, "ran past the timeout"))
)

// Errorf returns an error that has its own words, and a kind for errors.Is.
func Errorf(kind error, format string, arguments ...any) error {
	return &kindError{kind: kind, message: fmt.Sprintf(format, arguments...)}
}

type kindError struct {
	kind    error
	message string
}

func (e *kindError) Error() string { return e.message }
func (e *kindError) Unwrap() error { return e.kind }
