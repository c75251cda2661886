package harness

import (
	"bytes"
	"io"
	"net/http"
)

// Transparent keeps Go's server from changing what a reverse proxy passes on.
func Transparent(proxy http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Go may guess a type for an answer that has none.
		w.Header()["Content-Type"] = nil
		// Go closes a request's body once the answer begins. If the proxy
		// is still looking for its end then, it cuts the answer short.
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		proxy.ServeHTTP(w, r)
	})
}
