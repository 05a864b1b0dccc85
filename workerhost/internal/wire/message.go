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
	// MemoryLimit is in bytes.
	MemoryLimit int64
	// MaxBlockMillis is how long JavaScript may run without a break outside any call.
	MaxBlockMillis int64
	// Zone is the host's time zone, and ZoneData its rules where the name is unknown.
	Zone     string
	ZoneData []byte

	PluginID     string
	Capabilities []pluginsdk.Capability
	Config       jsontext.Value `json:",omitzero"`
}

// Op is what a call does.
type Op byte

// The calls. Unless it says otherwise, Name is an export's name and the result is JSON.
const (
	OpCompile    Op = iota // Name is the entry; gives a prefixed Compiled, then the program
	OpLoad                 // takes the program, which is prefixed code and then its source map; gives a Loaded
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
	Op Op
	// Deadline crosses as wall-clock time, so that time spent in the pipe counts.
	Deadline time.Time
	Name     string
	// Arguments are JSON values, one after another.
	Arguments []byte
}

// AppendCall adds a KindCall frame.
func AppendCall(buffer []byte, id uint32, call Call) []byte {
	head := append(make([]byte, 0, 64), byte(call.Op))
	head = binary.LittleEndian.AppendUint64(head, uint64(call.Deadline.UnixMicro()))
	return Append(buffer, KindCall, id, Prefix(head, []byte(call.Name)), call.Arguments)
}

// ParseCall reads the payload of a KindCall frame.
func ParseCall(payload []byte) (Call, error) {
	if len(payload) < 9 {
		return Call{}, ErrMalformed
	}
	name, arguments, err := Cut(payload[9:])
	deadline := time.UnixMicro(int64(binary.LittleEndian.Uint64(payload[1:])))
	return Call{Op: Op(payload[0]), Deadline: deadline, Name: string(name), Arguments: arguments}, err
}

// Compiled says how a compilation went.
type Compiled struct {
	Inputs   map[string]string
	Problems pluginsdk.Problems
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
}

// Reason is the kind of a Failure.
type Reason byte

// The reasons.
const (
	Thrown   Reason = iota
	Missing         // there is no such export
	TooLarge        // arguments or result
	NotJSON         // arguments or result
	Expired         // the call never started
)

// Failure is why a call or a request has no value.
type Failure struct {
	Reason  Reason
	Message string
	// Name is the error's class and Tag its _tag.
	Name, Tag    string
	Stack        string
	File         string
	Line, Column int
}

// Request is a call from a plugin's ctx to the host, such as "storage.get".
type Request struct {
	Method    string
	Arguments []jsontext.Value
}

// Log is one entry of a plugin's log.
type Log struct{ Level, Message string }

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
