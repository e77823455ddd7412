package configs

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/evofarm/evofarm/internal/text/pattern"
)

// mask stands in for a secret.
const mask = "***"

func secret(field func(fields) *string) parser {
	return optionalText(field, func(string) error { return nil }, func(string) string { return mask })
}

// hostPort is an address to listen on.
func hostPort(field func(fields) *string) parser {
	return optionalText(field, checkHostPort, func(text string) string { return text })
}

// serverURL is the address of a server. NATS takes several, with commas between.
func serverURL(schemes []string, field func(fields) *string) parser {
	return optionalText(field, func(text string) error { return checkURLs(text, schemes) }, hideCredentials)
}

// optionalText is text that may be empty, and may hold a secret that hide removes.
func optionalText(field func(fields) *string, check func(string) error, hide func(string) string) parser {
	return func(n *yaml.Node) (value, error) {
		text, err := readText(n)
		if err != nil {
			return value{}, err
		}
		v := textValue(text, field)
		if text == "" {
			return v, nil
		}
		if hidden := hide(text); hidden != text {
			v.masked = hidden
		}
		return v, check(text)
	}
}

func checkHostPort(text string) error {
	host, port, err := net.SplitHostPort(text)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil || strings.ContainsAny(host, "/@ ") {
		return errors.New("is not HOST:PORT; write it like 127.0.0.1:8080, with a port up to 65535")
	}
	return nil
}

// checkURLs drops the URL parser's own errors, which would repeat a password.
// A scheme may be left out, as the NATS client allows.
func checkURLs(text string, schemes []string) error {
	addresses := []string{text}
	if slices.Contains(schemes, "nats") {
		addresses = strings.Split(text, ",")
	}
	for _, address := range addresses {
		address = strings.TrimSpace(address)
		if !strings.Contains(address, "://") {
			address = schemes[0] + "://" + address
		}
		parsed, err := url.Parse(address)
		if err != nil || parsed.Host == "" && parsed.Scheme != "unix" {
			return fmt.Errorf("is not a URL; write it like %s://HOST:PORT, and percent-encode any password", schemes[0])
		}
		if !slices.Contains(schemes, parsed.Scheme) {
			return fmt.Errorf("has the wrong scheme; start it with %s://", strings.Join(schemes, ":// or "))
		}
	}
	return nil
}

var secretParameter = pattern.Lazy(`(?i)([?&](?:password|token)=)[^&]*`)

// hideCredentials masks the user's name along with the password, because NATS
// takes a token in its place.
func hideCredentials(urls string) string {
	pieces := strings.Split(secretParameter().ReplaceAllString(urls, "${1}"+mask), "://")
	for i, piece := range pieces {
		if at := strings.LastIndex(piece, "@"); at >= 0 {
			pieces[i] = mask + piece[at:]
		}
	}
	return strings.Join(pieces, "://")
}

// HoldsSecret reports whether a setting is a token, or a server's URL with credentials.
func (s Setting) HoldsSecret() bool {
	if s.Key == "token" {
		return s.Value != ""
	}
	return (s.Key == "redis" || s.Key == "nats") && hideCredentials(s.Value) != s.Value
}
