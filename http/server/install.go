package server

import (
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"

	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/internal/archive"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
)

func (s *Server) installPlugin(w http.ResponseWriter, r *http.Request, by extensions.Actor) {
	zip, err := readPackage(w, r)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge || len(zip) > archive.MaxPacked {
		writeError(w, r, http.StatusRequestEntityTooLarge, archive.ErrPackedSize.Error())
		return
	}
	var p *pack.Package
	if err == nil {
		p, err = s.config.Extensions.ParsePackage(zip)
	}
	if err != nil {
		writeError(w, r, http.StatusBadRequest, "the package was not installed: "+err.Error())
		return
	}
	installed, err := s.config.Extensions.InstallPlugin(r.Context(), by, p)
	if err != nil {
		refuseChange(w, r, err)
		return
	}
	status := http.StatusOK
	if installed.Replaced == "" {
		status = http.StatusCreated
	}
	writeJSON(w, status, struct {
		Plugin   extensions.Status `json:"plugin"`
		Replaced string            `json:"replaced,omitzero"`
	}{s.config.Extensions.Plugin(installed.ID), installed.Replaced})
}

// readPackage takes the body itself, or the field "file" of a form.
func readPackage(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	const limit = archive.MaxPacked + 64<<10 // with room for a form's own lines
	if r.ContentLength > limit {
		return nil, &http.MaxBytesError{Limit: limit}
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	form, err := r.MultipartReader()
	if errors.Is(err, http.ErrNotMultipart) {
		return io.ReadAll(r.Body)
	}
	for err == nil {
		var part *multipart.Part
		if part, err = form.NextPart(); err == nil && part.FormName() == "file" {
			return io.ReadAll(part)
		}
	}
	return nil, fmt.Errorf(`the form has no field "file": %w`, err)
}
