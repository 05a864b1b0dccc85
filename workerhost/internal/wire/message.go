package wire

import (
	"encoding/binary"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

// Setup tells a new process what it is for.
type Setup struct {
	// CompileDir is the one folder that a compile process may read. It is empty for a worker.
	CompileDir string
	// Platform is what a compile process compiles for.
	Platform pluginsdk.Platform
	// MemoryLimit is in bytes.
	MemoryLimit int64
	// MaxBlockMillis is how long JavaScript may run without a break outside any call.
	MaxBlockMillis int64
	// Zone is the host's time zone, and ZoneData its rules where the name is unknown.
	Zone     string
	ZoneData []byte

	// ThrowsAreExpected keeps the exceptions that end calls out of the log, for a test file.
	ThrowsAreExpected bool
	// Profile asks for a Log with a Profile at the end of each AI tool call.
	Profile bool `json:",omitzero"`

	PluginID     string
	Capabilities []pluginsdk.Capability
	Access       AccessNames    `json:",omitzero"`
	Config       jsontext.Value `json:",omitzero"`
}

// ProgramSize is what the program's own code counts for in a memory limit.
const ProgramSize = 20 << 20

// HeapLimit is where the collector works hard, so that only live data reaches a memory limit.
func HeapLimit(memoryLimit int64) int64 { return max(memoryLimit-ProgramSize, 0) * 27 / 32 }

// ArgumentRoom is the memory that the arguments of all calls under way may take in a worker.
func ArgumentRoom(memoryLimit int64) int64 { return HeapLimit(memoryLimit) * 3 / 4 }

// MaxBlock is MaxBlockMillis as a duration.
func (s *Setup) MaxBlock() time.Duration { return time.Duration(s.MaxBlockMillis) * time.Millisecond }

// Op is what a call does.
type Op byte

// The calls. Unless it says otherwise, Name is an export's name and the result is JSON.
const (
	OpCompile    Op = iota // Name is the entry; gives a prefixed Compiled, then the program
	OpLoad                 // takes the program, which is prefixed code and then its source map; gives a Loaded
	OpSandbox              // needs no program; gives the names of the protections in force
	OpInspect              // follows OpLoad; gives an Inspected, with missing globals if it is given the program again
	OpActivate             //
	OpDeactivate           //
	OpTool                 // Name is a key of aiTools
	OpCommand              // Name is the command's id
	OpPanel
	OpPostProcess
	OpOperation
	OpOperationSchema
)

// Arity is how many JSON values a call of a contribution takes.
func (op Op) Arity() int {
	switch op {
	case OpTool, OpCommand:
		return 1
	case OpPostProcess:
		return 2
	case OpOperation:
		return 4
	default:
		return 0
	}
}

// Call asks the worker to run something.
type Call struct {
	Op            Op
	WantsProgress bool
	// Deadline is when the caller gives up. It crosses as wall-clock time, so that time spent in the pipe counts.
	Deadline time.Time
	// Timeout is how long the call's own code may run without a break.
	Timeout time.Duration
	// Weight is the memory that the arguments will take as JavaScript values.
	Weight int64
	Name   string
	// Arguments are JSON values, one after another.
	Arguments []byte
}

const callHeadSize = 2 + 3*8

// AppendCall adds a KindCall frame.
func AppendCall(buffer []byte, id uint32, call Call) []byte {
	head := append(make([]byte, 0, 96), byte(call.Op), 0)
	if call.WantsProgress {
		head[1] = 1
	}
	for _, number := range [...]int64{call.Deadline.UnixMicro(), int64(call.Timeout), call.Weight} {
		head = binary.LittleEndian.AppendUint64(head, uint64(number))
	}
	return Append(buffer, KindCall, id, Prefix(head, []byte(call.Name)), call.Arguments)
}

// ParseCall reads the payload of a KindCall frame.
func ParseCall(payload []byte) (Call, error) {
	if len(payload) < callHeadSize {
		return Call{}, ErrMalformed
	}
	number := func(i int) int64 { return int64(binary.LittleEndian.Uint64(payload[2+8*i:])) }
	name, arguments, err := Cut(payload[callHeadSize:])
	return Call{
		Op: Op(payload[0]), WantsProgress: payload[1] != 0, Name: string(name), Arguments: arguments,
		Deadline: time.UnixMicro(number(0)), Timeout: time.Duration(number(1)), Weight: number(2),
	}, err
}

// Abort is why a caller no longer waits.
type Abort byte

// The reasons.
const (
	Cancelled Abort = iota + 1
	TimedOut
	// TakeBack is for a call that can go to another worker. One that has begun ignores it.
	TakeBack
)

// Progress is how far a call has come. Total is 0 when it is unknown.
type Progress struct {
	Done, Total float64
	Message     string
}

// MaxProgressText bounds, in characters, the message of a Progress.
const MaxProgressText = 500

// Compiled says how a compilation went.
type Compiled struct {
	Inputs   map[string]string
	Problems pluginsdk.Problems
	// ReadsFiles is set if the code has a way to Node's fs.
	ReadsFiles bool
}

// Loaded describes a module whose top-level code has finished.
type Loaded struct {
	// Sandbox names the protections in force.
	Sandbox []string
	Exports Exports
}

// Exports are the names that a module offers, directly or on its default export.
type Exports struct {
	// Tools and Commands are the functions in the exports aiTools and commands.
	Tools, Commands []string
	// Values are all exports, Functions those that can be called, and Operations those with a generate method.
	Values, Functions, Operations []string
	// Defines is set if one of Tools came from defineTool.
	Defines bool `json:",omitzero"`
}

// Reason is the kind of a Failure.
type Reason byte

// The reasons.
const (
	Thrown    Reason = iota
	Missing          // there is no such export
	TooLarge         // arguments or result
	NotJSON          // arguments or result
	Expired          // its caller had given up
	TakenBack        // it had not begun at a TakeBack
)

// Failure is why a call or a request has no value.
type Failure struct {
	Reason  Reason
	Message string
	// Unstarted is set when none of the call's code ran.
	Unstarted bool
	// Name is the error's class and Tag its _tag.
	Name, Tag    string
	Code         string `json:",omitzero"`
	Stack        string
	File         string
	Line, Column int
}

func (f *Failure) Error() string { return f.Message }

// Log is one entry of a plugin's log.
type Log struct {
	Level, Message string
	// Call is the id of the call whose code wrote it, or 0.
	Call uint32
	// Uncaught marks the worker's own report of an exception or a rejection that nothing handled.
	Uncaught bool
	// Profile, if set, is all that the entry holds.
	Profile *Profile `json:",omitzero"`
}

// MaxText bounds, in characters, a log entry and each text of a Failure.
const MaxText = 8192

// Encode gives the payload for one of this package's structs.
func Encode(message any) []byte {
	// They hold only strings, numbers and JSON that is known to be valid.
	payload, _ := json.Marshal(message, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	return payload
}

// Decode is the reverse of Encode.
func Decode(payload []byte, message any) error {
	if json.Unmarshal(payload, message, jsontext.AllowInvalidUTF8(true)) != nil {
		return ErrMalformed
	}
	return nil
}
