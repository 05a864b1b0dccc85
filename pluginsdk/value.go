package pluginsdk

import "errors"

// The limits on a call's arguments, and on its result, as JSON.
const (
	MaxValueSize  = 4 << 20
	MaxValueDepth = 256
)

// The errors for a value past those limits.
var (
	ErrValueTooLarge = errors.New("over the size limit of 4 MiB")
	ErrValueTooDeep  = errors.New("nested over the limit of 256 levels")
)
