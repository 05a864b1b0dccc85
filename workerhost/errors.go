package workerhost

import (
	"errors"
	"fmt"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/session"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// The kinds of failure, for errors.Is.
var (
	ErrTimeout = session.ErrTimeout
	// ErrCrashed is any death of a worker. ErrMemory is one at the memory limit, and is ErrCrashed too.
	ErrCrashed = session.ErrCrashed
	ErrMemory  = session.ErrMemory
	// ErrNoSuchTool is a tool that the manifest or the module lacks, and
	// ErrNoSuchExport the same for a command, panel, post-processor or operation.
	ErrNoSuchTool   = errors.New("NoSuchTool")
	ErrNoSuchExport = errors.New("NoSuchExport")
	// ErrCapabilityDenied is a use of something that was not granted.
	ErrCapabilityDenied = errors.New("capability denied")
	ErrRateLimited      = errors.New("rate limit reached")
	ErrQueueFull        = errors.New("too many pending calls")
	// ErrNoRoom is a worker that would not fit in Config.TotalMemoryMB.
	ErrNoRoom = errors.New("no memory for another worker")
	// ErrNotRunning is a call to a plugin that is not enabled.
	ErrNotRunning = session.ErrNotRunning
	// ErrTooLarge is an argument or a result past the size or nesting limit.
	ErrTooLarge = errors.New("too large")
	// ErrBadValue is an argument or a result that is not the JSON that it must be.
	ErrBadValue = errors.New("bad value")

	// ErrBegan comes with another kind, or with a *ThrownError, when the plugin's code had begun
	// the call or may have. Without it, none of the call ran, and it is safe to repeat.
	ErrBegan = errors.New("the call had begun")

	// What the host refuses a plugin is thrown in its code, and keeps its kind if the plugin does not catch it.
	ErrAccess        = errors.New("access denied")
	ErrBadKey        = errors.New("invalid storage key")
	ErrQuotaExceeded = errors.New("the storage quota is used up")
)

// ThrownError is an exception, or a rejected promise, in a plugin's code.
type ThrownError struct {
	// Name is the error's class, and empty when something else was thrown. Tag is its _tag, if it has one.
	Name, Tag string
	Message   string
	// Stack, File, Line and Column point at the author's own source.
	Stack        string
	File         string
	Line, Column int
}

func (e *ThrownError) Error() string {
	if e.Message == "" {
		return "the plugin threw an error with no message"
	}
	return e.Message
}

// Unwrap gives the kind of a refusal that the plugin did not catch.
func (e *ThrownError) Unwrap() error {
	for _, refusal := range refusals {
		if refusal.tag == e.Tag {
			return refusal.kind
		}
	}
	return nil
}

// refusals say how each kind of refused request appears in JavaScript.
var refusals = []struct {
	kind       error
	class, tag string
}{
	{ErrCapabilityDenied, "CapabilityError", "CapabilityDenied"},
	{ErrAccess, wire.AccessClass, wire.AccessTag},
	{ErrBadKey, "RangeError", "InvalidStorageKey"},
	{ErrQuotaExceeded, wire.QuotaClass, wire.QuotaTag},
	{ErrBadValue, "TypeError", "InvalidArgument"},
	{pluginsdk.ErrInvalidPatch, "TypeError", "InvalidPatch"},
}

func refusalOf(err error) *wire.Failure {
	if err == nil {
		return nil
	}
	if refusal := refusalOfAccess(err); refusal != nil {
		return refusal
	}
	for _, refusal := range refusals {
		if errors.Is(err, refusal.kind) {
			return &wire.Failure{Name: refusal.class, Tag: refusal.tag, Message: err.Error()}
		}
	}
	return &wire.Failure{Name: "Error", Message: err.Error()}
}

// beganError adds the kind ErrBegan to an error, and no words.
type beganError struct{ error }

func (e beganError) Unwrap() []error { return []error{e.error, ErrBegan} }

func errorOf(kind error, format string, arguments ...any) error {
	return session.Errorf(kind, format, arguments...)
}

func denied(pluginID string, capability pluginsdk.Capability) error {
	return errorOf(ErrCapabilityDenied, "Plugin %s may not use %q: it was not granted at install time", pluginID, capability)
}

// explain gives a session's error the kind and the words that callers know.
func explain(c *session.Call, err error) error {
	failure, fromWorker := errors.AsType[*wire.Failure](err)
	if err == ErrTimeout || fromWorker && failure.Reason == wire.Expired { //nolint:errorlint // only the bare one lacks its figure
		if !c.Began() {
			return fmt.Errorf("%w after %s, before the plugin was free to start it", ErrTimeout, c.Timeout)
		}
		return fmt.Errorf("%w after %s", ErrTimeout, c.Timeout)
	}
	if !fromWorker {
		return err
	}
	switch failure.Reason {
	case wire.Missing:
		if c.Op == wire.OpTool {
			return fmt.Errorf("%w: %s", ErrNoSuchTool, failure.Message)
		}
		return fmt.Errorf("%w: %s", ErrNoSuchExport, failure.Message)
	case wire.TooLarge:
		return errorOf(ErrTooLarge, "%s", failure.Message)
	case wire.NotJSON:
		return errorOf(ErrBadValue, "%s", failure.Message)
	default:
		return &ThrownError{
			Name: failure.Name, Tag: failure.Tag, Message: failure.Message,
			Stack: failure.Stack, File: failure.File, Line: failure.Line, Column: failure.Column,
		}
	}
}
