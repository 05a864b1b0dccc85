package access

import "strings"

// belongsToTransport reports a header that is dropped, as browsers do. With Host, a request could name another site on the same server.
func belongsToTransport(name string) bool {
	switch name = strings.ToLower(name); name {
	case "host", "content-length", "transfer-encoding", "connection", "keep-alive", "upgrade", "te", "trailer", "expect":
		return true
	}
	return strings.HasPrefix(name, "proxy-")
}

// toBytes reads each character as one byte, as fetch does for a header's value.
func toBytes(text string) (string, bool) {
	out := make([]byte, 0, len(text))
	for _, r := range text {
		if r > 0xff {
			return "", false
		}
		out = append(out, byte(r))
	}
	return string(out), true
}

func fromBytes(data string) string {
	var out strings.Builder
	out.Grow(len(data))
	for i := range len(data) {
		out.WriteRune(rune(data[i]))
	}
	return out.String()
}
