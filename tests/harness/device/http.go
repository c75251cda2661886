package device

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// httpOptions are those of CapacitorHttp.request, less params and the timeouts.
type httpOptions struct {
	URL, Method, DataType, ResponseType string
	Headers                             map[string]string
	Data                                json.RawMessage
	DisableRedirects                    bool
}

// request is a call of the CapacitorHttp plugin.
func (d *Device) request(method string, options json.RawMessage) (object, error) {
	var o httpOptions
	if err := json.Unmarshal(options, &o); err != nil {
		return nil, err
	}
	if method == "request" {
		method = cmp.Or(o.Method, "GET")
	}
	o.Method = strings.ToUpper(method)
	header := http.Header{}
	for name, value := range o.Headers {
		// The bridge may send both its own Content-Type and the caller's content-type. The caller's wins.
		if header.Get(name) == "" || name == strings.ToLower(name) {
			header.Set(name, value)
		}
	}
	body, err := d.requestBody(o, header)
	if err != nil {
		return nil, err
	}
	request, err := d.newRequest(o.Method, o.URL, header, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	client := *d.client
	if o.DisableRedirects {
		client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, rejection{pick(d, "ConnectException", "NSURLErrorDomain"), err.Error()}
	}
	defer response.Body.Close()
	return d.result(response, o.ResponseType)
}

func (d *Device) result(response *http.Response, responseType string) (object, error) {
	body, err := io.ReadAll(response.Body)
	headers := object{}
	for name, values := range response.Header {
		headers[pick(d, name, strings.ToLower(name))] = strings.Join(values, ", ")
	}
	result := object{"status": response.StatusCode, "headers": headers, "url": response.Request.URL.String()}
	if !d.ios && response.StatusCode >= 400 {
		result["error"], responseType = true, "text"
	}

	isJSON := responseType == "json" || strings.Contains(response.Header.Get("Content-Type"), "application/json")
	switch {
	case isJSON && !d.ios:
		if result["data"], err = parseAsAndroid(string(body)); err != nil {
			return nil, err
		}
	case isJSON && json.Valid(body): // The page's own parser rounds its large integers.
		result["data"] = json.RawMessage(body)
	case isJSON:
		result["data"] = "The data couldn’t be read because it isn’t in the correct format."
	case responseType == "blob" || responseType == "arraybuffer":
		result["data"] = base64.StdEncoding.EncodeToString(body)
	case !d.ios: // Android reads text line by line, and joins the lines again.
		result["data"] = strings.TrimSuffix(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(body)), "\n")
	case utf8.Valid(body): // Anything else leaves iOS with no data at all.
		result["data"] = string(body)
	}
	return result, err
}

var integer = regexp.MustCompile(`^-?\d+$`)

// parseAsAndroid has the shortcuts that Android's side takes with JSON that is not an object or an array.
func parseAsAndroid(body string) (any, error) {
	text := strings.TrimSpace(body)
	if len(text) > 1 && strings.HasPrefix(text, `"`) && strings.HasSuffix(text, `"`) {
		return text[1 : len(text)-1], nil // Its escapes stay as they are.
	}
	if _, err := strconv.ParseInt(text, 10, 32); err != nil && integer.MatchString(text) {
		return nil, rejection{"NumberFormatException", "For input string: " + strconv.Quote(text)}
	}
	if json.Valid([]byte(text)) {
		return json.RawMessage(text), nil
	}
	return body, nil
}
