package worker

import (
	"slices"
	"unicode/utf8"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/charmap"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/workerhost/internal/access"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/web"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// maxFilesInTransit keeps a Promise.all over a whole folder from bringing every file into memory at once.
const maxFilesInTransit = 2

// fileQueue paces the requests of all a plugin's folders.
type fileQueue struct {
	*worker
	inTransit int
	waiting   []fileRequest
}

type fileRequest struct {
	wire.Request
	owner  any
	settle func(wire.Reply, *wire.Failure)
}

func (q *fileQueue) newFolder(name string) *goja.Object {
	vm := q.realm.VM
	byteArray := vm.Get("Uint8Array")
	asJSON := func(reply wire.Reply) goja.Value { return q.parse(reply.Value) }
	asText := func(reply wire.Reply) goja.Value { return textOf(vm, reply.Data) }
	asBytes := func(reply wire.Reply) goja.Value {
		array, err := vm.New(byteArray, vm.ToValue(vm.NewArrayBuffer(slices.Clip(reply.Data))))
		realm.Must(err)
		return array
	}
	folder := vm.NewObject()
	for _, member := range []struct {
		name, method string
		valueOf      func(wire.Reply) goja.Value
	}{
		{"read", wire.ReadFile, asBytes}, {"text", wire.ReadFile, asText}, {"list", wire.ListFolder, asJSON},
		{"stat", wire.StatFile, asJSON}, {"write", wire.WriteFile, asJSON}, {"remove", wire.RemoveFile, asJSON},
	} {
		define(folder, member.name, q.realm.Function(member.name, 1, func(call goja.FunctionCall) goja.Value {
			promise, settle := q.newAnswer(member.valueOf)
			if request, failure := q.newRequest(name, member.method, call); failure != nil {
				settle(wire.Reply{}, failure)
			} else {
				q.add(fileRequest{Request: request, owner: q.realm.Owner(), settle: settle})
			}
			return promise
		}))
	}
	return folder
}

func (q *fileQueue) newRequest(folder, method string, call goja.FunctionCall) (wire.Request, *wire.Failure) {
	request, path := wire.Request{Method: method}, access.Path{Folder: folder, Name: "."}
	switch given := call.Argument(0); {
	case goja.IsString(given) && given.(goja.String).Length() <= wire.MaxText:
		path.Name = given.String()
	case method != wire.ListFolder || !goja.IsUndefined(given):
		return request, &wire.Failure{Name: "TypeError", Message: "a path must be a string, such as \"parts/flange.dxf\""}
	}
	request.Arguments = []jsontext.Value{wire.Encode(path)}
	if method != wire.WriteFile {
		return request, nil
	}
	var ok bool
	if data := call.Argument(1); goja.IsString(data) {
		request.Data = []byte(data.String())
	} else if request.Data, ok = web.Bytes(data); !ok {
		return request, &wire.Failure{Name: "TypeError", Message: "write takes a string, an ArrayBuffer or a typed array"}
	}
	if len(request.Data) > access.MaxFile {
		return request, new(accessFailure(access.OverLimit, "cannot write %s: it is over the limit of %d MiB", path, access.MaxFile>>20))
	}
	return request, nil
}

func (q *fileQueue) add(request fileRequest) {
	if q.inTransit < maxFilesInTransit {
		q.send(request)
		return
	}
	request.Data = slices.Clone(request.Data) // JavaScript may change it meanwhile
	q.waiting = append(q.waiting, request)
}

// send makes a request in the name of the call that asked, which may not be the one that runs now.
func (q *fileQueue) send(request fileRequest) {
	defer q.realm.SetOwner(q.realm.Owner())
	q.realm.SetOwner(request.owner)
	settle := request.settle // the data must not stay in memory until the answer
	q.askLater(request.Request, func(reply wire.Reply, failure *wire.Failure) {
		q.inTransit--
		settle(reply, failure)
		if len(q.waiting) > 0 {
			next := q.waiting[0]
			q.waiting[0], q.waiting = fileRequest{}, q.waiting[1:]
			q.send(next)
		}
	})
	q.inTransit++
}

// textOf reads a file as people save it: in UTF-8, or in UTF-16 with a byte order mark. Bytes
// that are not UTF-8 count as Windows-1252, which older CAD programs and Excel write. It takes data over.
func textOf(vm *goja.Runtime, data []byte) goja.Value {
	if data = jsonfile.UTF8(data); !utf8.Valid(data) {
		mended := make([]byte, 0, len(data)+len(data)/16)
		for len(data) > 0 {
			r, size := utf8.DecodeRune(data)
			if r == utf8.RuneError && size == 1 {
				r = charmap.Windows1252.DecodeByte(data[0])
			}
			mended, data = utf8.AppendRune(mended, r), data[size:]
		}
		data = mended
	}
	return vm.ToValue(unsafe.String(unsafe.SliceData(data), len(data))) // a copy would double a large file's memory
}
