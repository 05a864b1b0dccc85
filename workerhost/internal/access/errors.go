package access

import (
	"context"
	"errors"
	"fmt"
)

// Error is a request that was refused or that failed. Its words are safe to show to the plugin.
type Error struct {
	// Code is one of the constants below, or a name from Node such as ENOENT.
	Code    string
	Message string
	// Network is set for what standard fetch reports as a TypeError. Any other is an AccessError.
	Network bool
}

func (e *Error) Error() string { return e.Message }

// The codes of refusals.
const (
	NotGranted     = "NOT_GRANTED"
	ReadOnly       = "READ_ONLY"
	OutsideCall    = "OUTSIDE_CALL"
	BlockedAddress = "BLOCKED_ADDRESS"
	SecretMisuse   = "SECRET_MISUSE"
	OutsideFolder  = "OUTSIDE_FOLDER"
	NotAFile       = "NOT_A_FILE"
	OverLimit      = "OVER_LIMIT"
	NoRoom         = "ENOMEM"
)

// The codes of network failures that Node has no one name for.
const (
	badRequest     = "BAD_REQUEST"
	badResponse    = "BAD_RESPONSE"
	badCertificate = "BAD_CERTIFICATE"
)

var errWithdrawn = &Error{Code: NotGranted, Message: "the grant was changed or revoked while the request was under way"}

// ErrOutsideCall refuses a request that no tool call under way has made.
var ErrOutsideCall = &Error{
	Code:    OutsideCall,
	Message: "access works only while a tool call is under way, and not at the top level, in activate or after the call has ended",
}

func refuse(code, format string, arguments ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, arguments...)}
}

func failFetch(code, format string, arguments ...any) error {
	return &Error{Code: code, Message: "fetch failed: " + fmt.Sprintf(format, arguments...), Network: true}
}

// interrupted says why ctx has ended.
func interrupted(ctx context.Context) error {
	if known, ok := errors.AsType[*Error](context.Cause(ctx)); ok {
		return known
	}
	return &Error{Code: "ABORTED", Message: "the request was aborted, or its call has ended"}
}

func codeOf(err error) string {
	if err == nil {
		return ""
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Code
	}
	return "FAILED"
}
