package harness

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"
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

// Mount serves another server below prefix, so that a page can read all of its headers.
func (s *Site) Mount(t testing.TB, prefix, address string) {
	t.Helper()
	target, err := url.Parse(address)
	require.NoError(t, err)
	s.Handle(prefix+"/", http.StripPrefix(prefix, Transparent(httputil.NewSingleHostReverseProxy(target))))
}
