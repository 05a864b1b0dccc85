package workerhost

import "bytes"

// What the parts of a JSON value take as goja's values, in bytes. They are measured, and rounded up.
const (
	arrayWeight  = 620
	objectWeight = 400
	// Each comma and each colon stands for one more value or name.
	memberWeight = 48
	// A string may become UTF-16, and the text itself is held while it is read.
	textWeight = 3
)

// weigh estimates the memory that a worker needs to hold some JSON.
func weigh(value []byte) int64 {
	count := func(mark byte) int64 { return int64(bytes.Count(value, []byte{mark})) }
	text := textWeight * int64(len(value))
	const light = 8 << 20
	rough := text + arrayWeight*count('[') + objectWeight*count('{') + memberWeight*(count(',')+count(':'))
	if rough < light {
		return rough
	}
	// The marks inside strings must not count against a heavy one.
	weight, quoted := text, false
	for i := 0; i < len(value); i++ {
		switch mark := value[i]; {
		case mark == '\\':
			i++
		case mark == '"':
			quoted = !quoted
		case quoted:
		case mark == '[':
			weight += arrayWeight
		case mark == '{':
			weight += objectWeight
		case mark == ',', mark == ':':
			weight += memberWeight
		}
	}
	return weight
}

// checkWeight refuses arguments that would take more of a worker's memory than they may.
func checkWeight(weight, room int64, limits Limits) error {
	if weight <= room {
		return nil
	}
	return errorOf(ErrTooLarge, "the arguments hold too many values: they would take about %d MB in the plugin, and may take %d MB under its memory limit of %d MB; "+
		"send fewer, or flat lists of numbers in place of many small lists and objects", weight>>20, room>>20, limits.MemoryMB)
}
