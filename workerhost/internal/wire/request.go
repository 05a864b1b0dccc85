package wire

import (
	"encoding/binary"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	// MaxRequest bounds a Request with its data.
	MaxRequest = 65 << 20
	// MaxRequestArguments bounds its JSON. A value that fills a plugin's storage fits, even if JSON doubles its every character.
	MaxRequestArguments = 33 << 20
	// MaxOpenRequests bounds the requests that a worker has under way, beside one that it blocks on.
	MaxOpenRequests = 4096
)

// OwnFile asks about the plugin's own folder. Its arguments are the verb and the name of inventory.Answer.
const OwnFile = "fs"

// Request asks the host for something, such as "storage.get".
type Request struct {
	// Call is the id of the call whose code asks, or 0.
	Call uint32
	// ToolEntry is that call's key of aiTools, if it is a tool's. The host forgets a call that has ended.
	ToolEntry string `json:",omitzero"`
	Method    string
	Arguments []jsontext.Value
	// Data crosses as it is.
	Data []byte `json:"-"`
}

// Parts are, joined, the payload of a KindRequest frame.
func (r Request) Parts() [][]byte { return [][]byte{Prefix(nil, Encode(r)), r.Data} }

// ParseRequest is the reverse of Parts.
func ParseRequest(payload []byte) (request Request, err error) {
	header, data, err := Cut(payload)
	if err == nil {
		err = Decode(header, &request)
	}
	request.Data = data
	return request, err
}

// Reply answers a Request.
type Reply struct {
	// Value is JSON, or empty for undefined.
	Value []byte
	// Data crosses as it is.
	Data []byte
}

// Parts are, joined, the payload of a KindReply frame.
func (r Reply) Parts() [][]byte {
	return [][]byte{binary.AppendUvarint(nil, uint64(len(r.Value))), r.Value, r.Data}
}

// ParseReply is the reverse of Parts.
func ParseReply(payload []byte) (Reply, error) {
	value, data, err := Cut(payload)
	return Reply{Value: value, Data: data}, err
}
