package device

import (
	"context"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/cookiejar"
	"strings"
)

var errUnreachable = errors.New("the device reaches only loopback servers that the harness started")

// newClient returns the native HTTP stack, with its own cookies. It uses no proxy and no DNS.
func newClient(reachable func(port string) bool) *http.Client {
	jar, _ := cookiejar.New(nil)
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		host, port, _ := net.SplitHostPort(address)
		if host != "127.0.0.1" && host != "localhost" || !reachable(port) {
			return nil, errUnreachable
		}
		return new(net.Dialer).DialContext(ctx, network, "127.0.0.1:"+port)
	}
	return &http.Client{Jar: jar, Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}}
}

// newRequest makes a request that outlives the page's interest in it, as no abort crosses the bridge.
func (d *Device) newRequest(method, url string, header http.Header, body io.Reader) (*http.Request, error) {
	request, err := http.NewRequestWithContext(d.life, method, url, body)
	if err != nil {
		return nil, err
	}
	if agent := header.Get("X-Cap-User-Agent"); agent != "" && !d.ios {
		header.Set("User-Agent", agent)
		header.Del("X-Cap-User-Agent")
	}
	request.Header = header
	return request, nil
}

// serveInterceptor answers the URL to which CapacitorHttp turns a remote GET, HEAD or OPTIONS.
func (d *Device) serveInterceptor(w http.ResponseWriter, r *http.Request) {
	header := r.Header.Clone()
	// A WebView hands the request over before its network stack adds these.
	maps.DeleteFunc(header, func(name string, _ []string) bool {
		return name == "Cookie" || name == "Accept-Encoding" || name == "Connection" || strings.HasPrefix(name, "Sec-Fetch-")
	})
	request, err := d.newRequest(r.Method, r.URL.Query().Get("u"), header, nil)
	if err != nil || !d.HTTP || isNavigation(r) || !d.wait(r.Context()) {
		failToLoad(w)
		return
	}
	response, err := d.client.Do(request)
	if err != nil {
		failToLoad(w)
		return
	}
	defer response.Body.Close()

	var whole []byte
	if d.ios { // iOS waits for the whole body, while Android streams it.
		whole, err = io.ReadAll(response.Body)
	}
	if err != nil || !d.ios && response.StatusCode/100 == 3 { // Android's WebView refuses to be handed a 3xx.
		failToLoad(w)
		return
	}
	maps.Copy(w.Header(), response.Header)
	w.Header().Del("Set-Cookie") // They went to the native jar, and are not the app's origin's.
	w.Header().Del("Access-Control-Allow-Origin")
	w.Header().Set("Content-Security-Policy", "sandbox; frame-ancestors 'none'")
	w.WriteHeader(response.StatusCode)
	if d.ios {
		_, _ = w.Write(whole)
		return
	}
	defer context.AfterFunc(r.Context(), func() { response.Body.Close() })()
	_, _ = io.Copy(flushing{w}, response.Body)
}

type flushing struct{ http.ResponseWriter }

func (f flushing) Write(chunk []byte) (int, error) {
	n, err := f.ResponseWriter.Write(chunk)
	return n, errors.Join(err, http.NewResponseController(f.ResponseWriter).Flush())
}
