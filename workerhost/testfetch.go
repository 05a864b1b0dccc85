package workerhost

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

// askForTests lets a test file name the plugin's hosts and fill its folders.
func askForTests(shared Access) (asked pluginsdk.Access) {
	asked = pluginsdk.Access{Hosts: map[string]pluginsdk.HostAccess{}, Folders: map[string]pluginsdk.FolderAccess{}}
	for name := range shared.Hosts {
		asked.Hosts[name] = pluginsdk.HostAccess{}
	}
	for name := range shared.Folders {
		asked.Folders[name] = pluginsdk.FolderAccess{Write: true}
	}
	return asked
}

// RoundTrip answers a request with what the file gave to answerFetch. Make the file the Network.Answer of the plugin under test.
func (f *TestFile) RoundTrip(request *http.Request) (*http.Response, error) {
	var body []byte
	if request.Body != nil {
		defer request.Body.Close()
		body, _ = io.ReadAll(request.Body) // it is in memory
	}
	headers := [][2]string{}
	for name, values := range request.Header {
		for _, value := range values {
			headers = append(headers, [2]string{name, value})
		}
	}
	var answer struct {
		Error, StatusText string
		Status            int
		Headers           [][2]string
		Body              []byte
	}
	asked := map[string]any{"url": request.URL.String(), "method": request.Method, "headers": headers, "body": body}
	if err := f.step(request.Context(), "answer", asked, &answer); err != nil {
		return nil, err
	}
	if answer.Status == 0 {
		return nil, errors.New(answer.Error)
	}
	response := &http.Response{
		StatusCode: answer.Status, Status: fmt.Sprint(answer.Status, " ", answer.StatusText), Header: http.Header{},
		Body: io.NopCloser(bytes.NewReader(answer.Body)), ContentLength: int64(len(answer.Body)), Request: request,
	}
	for _, header := range answer.Headers {
		response.Header.Add(header[0], header[1])
	}
	return response, nil
}
