package worker

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode/utf8"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/charmap"

	"github.com/pluginhost/pluginhost/workerhost/internal/access"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/web"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

const (
	// maxFilesInTransit keeps a Promise.all over a whole folder from bringing every file into memory at once.
	maxFilesInTransit = 2
	// smallFile is read however little memory is left.
	smallFile = 1 << 20
)

// fileQueue paces the requests of all a plugin's folders.
type fileQueue struct {
	*worker
	inTransit int
	waiting   []fileRequest
}

type fileRequest struct {
	method string
	path   access.Path
	data   []byte
	// retried is set once garbage has been collected for it.
	retried bool
	owner   any
	settle  func(wire.Reply, *wire.Failure)
}

func (q *fileQueue) newFolder(name string) *goja.Object {
	vm := q.realm.VM
	byteArray := vm.Get("Uint8Array")
	asJSON := func(reply wire.Reply) (goja.Value, *wire.Failure) { return q.parse(reply.Value), nil }
	asBytes := func(reply wire.Reply) (goja.Value, *wire.Failure) {
		array, err := vm.New(byteArray, vm.ToValue(vm.NewArrayBuffer(slices.Clip(reply.Data))))
		realm.Must(err)
		return array, nil
	}
	folder := vm.NewObject()
	for _, member := range []struct {
		name, method string
		valueOf      func(wire.Reply) (goja.Value, *wire.Failure)
	}{
		{"read", wire.ReadFile, asBytes}, {"text", wire.ReadFile, q.asText}, {"list", wire.ListFolder, asJSON},
		{"stat", wire.StatFile, asJSON}, {"write", wire.WriteFile, asJSON}, {"remove", wire.RemoveFile, asJSON},
	} {
		define(folder, member.name, q.realm.Function(member.name, 1, func(call goja.FunctionCall) goja.Value {
			promise, settle := q.newAnswer(member.valueOf)
			if request, failure := newFileRequest(name, member.method, call); failure != nil {
				settle(wire.Reply{}, failure)
			} else {
				request.owner, request.settle = q.realm.Owner(), settle
				q.add(request)
			}
			return promise
		}))
	}
	return folder
}

func newFileRequest(folder, method string, call goja.FunctionCall) (fileRequest, *wire.Failure) {
	request := fileRequest{method: method, path: access.Path{Folder: folder, Name: "."}}
	switch given := call.Argument(0); {
	case goja.IsString(given) && given.(goja.String).Length() <= wire.MaxText:
		request.path.Name = given.String()
	case method != wire.ListFolder || !goja.IsUndefined(given):
		return request, &wire.Failure{Name: "TypeError", Message: `a path must be a string, such as "parts/flange.dxf"`}
	}
	if method != wire.WriteFile {
		return request, nil
	}
	var ok bool
	if data := call.Argument(1); goja.IsString(data) {
		text := data.String()
		request.data = unsafe.Slice(unsafe.StringData(text), len(text)) // it is only read, and may be large
	} else if request.data, ok = web.Bytes(data); !ok {
		return request, &wire.Failure{Name: "TypeError", Message: "write takes a string, an ArrayBuffer or a typed array"}
	}
	if len(request.data) > access.MaxFile {
		return request, new(accessFailure(access.OverLimit, "cannot write %s: it is over the limit of %d MiB", request.path, access.MaxFile>>20))
	}
	return request, nil
}

func (q *fileQueue) add(request fileRequest) {
	if q.inTransit < maxFilesInTransit {
		q.send(request)
		return
	}
	request.data = slices.Clone(request.data) // JavaScript may change it meanwhile
	q.waiting = append(q.waiting, request)
}

// send makes a request in the name of the call that asked, which may not be the one that runs now.
func (q *fileQueue) send(request fileRequest) {
	defer q.realm.SetOwner(q.realm.Owner())
	q.realm.SetOwner(request.owner)
	if request.method == wire.ReadFile {
		request.path.Room = max(q.room()/maxFilesInTransit, smallFile)
	}
	sent := wire.Request{Method: request.method, Arguments: []jsontext.Value{wire.Encode(request.path)}, Data: request.data}
	request.data = nil // it must not stay in memory until the answer
	q.askLater(sent, func(reply wire.Reply, failure *wire.Failure) {
		q.inTransit--
		if failure != nil && failure.Code == access.NoRoom && !request.retried {
			request.retried = true
			q.collect()
			q.send(request)
			return
		}
		request.settle(reply, failure)
		if len(q.waiting) > 0 {
			next := q.waiting[0]
			q.waiting[0], q.waiting = fileRequest{}, q.waiting[1:]
			q.send(next)
		}
	})
	q.inTransit++
}

// asText reads a file as people save it: in UTF-8, or in UTF-16 with a byte order mark.
// Bytes that are not UTF-8 count as Windows-1252, which older CAD programs and Excel write.
func (q *fileQueue) asText(reply wire.Reply) (goja.Value, *wire.Failure) {
	data := bytes.TrimPrefix(reply.Data, []byte("\ufeff"))
	if !slices.ContainsFunc(data, func(c byte) bool { return c >= utf8.RuneSelf }) {
		return q.realm.VM.ToValue(unsafe.String(unsafe.SliceData(data), len(data))), nil // a copy would double a large file's memory
	}
	if needed := 2 * int64(len(data)); needed > smallFile && needed > q.room() {
		q.collect()
		if needed > q.room() {
			return nil, new(accessFailure(access.NoRoom, "as text, a file of %d MiB does not fit in the plugin's memory: use read, or raise --memory-limit", len(data)>>20))
		}
	}
	var text goja.StringBuilder
	if order := byteOrderOf(data); order != nil {
		text.LikelyUnicode(len(data) / 2)
		for data = data[2:]; len(data) > 1; data = data[2:] {
			text.WriteRune(rune(order.Uint16(data))) // half of a surrogate pair is kept as it is
		}
		return text.String(), nil
	}
	text.LikelyUnicode(len(data))
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		text.WriteRune(r)
		data = data[size:]
	}
	return text.String(), nil
}

func byteOrderOf(data []byte) binary.ByteOrder {
	switch string(data[:min(2, len(data))]) {
	case "\xff\xfe":
		return binary.LittleEndian
	case "\xfe\xff":
		return binary.BigEndian
	}
	return nil
}
