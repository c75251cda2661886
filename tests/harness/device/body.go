package device

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"slices"
	"strings"
)

// requestBody turns what crossed the bridge into bytes. The platforms try the same forms in different orders.
func (d *Device) requestBody(o httpOptions, header http.Header) ([]byte, error) {
	contentType := header.Get("Content-Type")
	mutates := slices.Contains([]string{"POST", "PUT", "PATCH", "DELETE"}, o.Method)
	if o.Data == nil || contentType == "" || !d.ios && !mutates {
		return nil, nil
	}
	var text string
	isText := json.Unmarshal(o.Data, &text) == nil
	if !isText {
		text = string(o.Data)
	}
	isJSON := strings.Contains(contentType, "application/json")
	var fields object
	switch {
	case isJSON && !d.ios: // Capacitor 7 does this even to a "file", and the host still serves it.
	case o.DataType == "file":
		return base64.StdEncoding.DecodeString(text)
	case o.DataType == "formData":
		return formData(o.Data, header)
	case isText || isJSON:
	case strings.Contains(contentType, "application/x-www-form-urlencoded") && json.Unmarshal(o.Data, &fields) == nil:
		form := url.Values{}
		for name, value := range fields {
			form.Set(name, fmt.Sprint(value))
		}
		text = form.Encode()
	case d.ios:
		return nil, errSerialization
	}
	return []byte(text), nil
}

var errSerialization = rejection{"CapacitorUrlRequestError", "The operation couldn’t be completed: the data cannot be serialized."}

func formData(data json.RawMessage, header http.Header) ([]byte, error) {
	var entries []struct{ Type, Key, Value, FileName, ContentType string }
	if json.Unmarshal(data, &entries) != nil {
		return nil, errSerialization
	}
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	_, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if err := form.SetBoundary(cmp.Or(parameters["boundary"], form.Boundary())); err != nil {
		return nil, err
	}
	if parameters["boundary"] == "" {
		header.Set("Content-Type", form.FormDataContentType())
	}
	for _, entry := range entries {
		if entry.Type == "string" {
			_ = form.WriteField(entry.Key, entry.Value) // Writing to a buffer cannot fail.
			continue
		}
		content, err := base64.StdEncoding.DecodeString(entry.Value)
		if err != nil {
			return nil, err
		}
		part, _ := form.CreatePart(textproto.MIMEHeader{
			"Content-Disposition": {multipart.FileContentDisposition(entry.Key, entry.FileName)},
			"Content-Type":        {entry.ContentType},
		})
		_, _ = part.Write(content)
	}
	_ = form.Close()
	return body.Bytes(), nil
}
