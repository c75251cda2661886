package device

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
)

type object = map[string]any

// A rejection is an error with the code that the plugin gives it.
type rejection struct{ code, message string }

func (r rejection) Error() string { return r.message }

// serveCall answers one bridge message. Both ways the body is a line of JSON and
// then a file's data, which is kept out of the JSON for speed.
func (d *Device) serveCall(w http.ResponseWriter, r *http.Request) {
	body := bytes.NewBuffer(make([]byte, 0, max(r.ContentLength, 0)+bytes.MinRead))
	if _, err := body.ReadFrom(r.Body); err != nil || !d.wait(r.Context()) {
		return
	}
	head, data, hasData := bytes.Cut(body.Bytes(), []byte("\n"))
	var message struct {
		PluginID, MethodName string
		Options              json.RawMessage
	}
	var result object
	err := json.Unmarshal(head, &message)
	switch {
	case err != nil:
	case message.PluginID == "Filesystem":
		call := &fileCall{Device: d, app: r.Context(), method: message.MethodName, data: data, hasData: hasData}
		result, err = call.run(message.Options)
	case message.PluginID == "CapacitorHttp":
		result, err = d.request(message.MethodName, message.Options)
	default:
		err = rejection{"UNIMPLEMENTED", "unable to find plugin : " + message.PluginID}
	}

	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	if err != nil {
		known, _ := errors.AsType[rejection](err)
		_ = json.NewEncoder(w).Encode(object{"error": object{"message": err.Error(), "code": known.code}})
		return
	}
	content, hasContent := result["data"].([]byte)
	if hasContent {
		delete(result, "data")
	}
	_ = json.NewEncoder(w).Encode(object{"result": result, "hasContent": hasContent})
	_, _ = w.Write(content)
}
