package client

import (
	"encoding/base64"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/toolprobe/toolprobe/internal/base/lazy"
)

// secrets are what a server was given, and must not get printed.
type secrets struct {
	// values maps each to whether it is surely a credential. Any other may as well be a setting.
	values map[string]bool
	// labelled are hidden only after their label, and so may be as short and as plain as they like.
	labelled map[labelled]bool
}

type labelled struct{ label, value string }

const (
	// shortestSecret is the shortest text that can be hidden without hiding ordinary words.
	shortestSecret = 4
	// shortestToken is the length from which a text does not turn up by chance.
	shortestToken = 8
)

var (
	credentialName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)key|token|secret|passw|credential|signature|authoriz|bearer|jwt|` +
			`(^|[^a-z])(auth|pass|pwd|pin|pat|sig|sid|code|session(.?id)?)$`)
	})
	// setting matches such values as "json", "true", "3000", "v2.1" and "2025-11-25".
	setting = lazy.Regexp(`^([A-Za-z][a-z]{0,7}|\d{1,4}|v?\d\d?(\.\d\d?)+|\d{4}-\d\d-\d\d|[a-z]{2}-[A-Z]{2})$`)
)

// secretsOf gathers what a server gets from the user: its address and headers, or its arguments and environment.
func secretsOf(server Server) secrets {
	s := secrets{map[string]bool{}, map[labelled]bool{}}
	s.addAddress(server.URL)
	for name, values := range server.Headers {
		for _, value := range values {
			s.addHeader(name, value)
			if server.IsConfigured {
				s.addWhole(name, value)
			}
		}
	}
	for name, value := range server.Env {
		s.addWhole(name, value)
		s.addAddress(value)
		s.addCommand(nil, []string{name + "=" + value})
	}
	for name, value := range server.Variables {
		s.add(name, value)
	}
	if len(server.Command) > 0 {
		s.addCommand(server.Command[1:], os.Environ())
	}
	return s
}

// add takes a value, unless both it and its name look harmless.
func (s secrets) add(name, value string) {
	isCredential := credentialName().MatchString(name)
	isHarmless := !isCredential && setting().MatchString(value) && !credentialName().MatchString(value)
	if isHarmless || len(value) < shortestSecret {
		return
	}
	s.values[value] = s.values[value] || isCredential
	// Basic authentication, and settings packed into one parameter, are repeated as the server unpacked them.
	unpadded := strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(value)
	if unpacked, err := base64.RawStdEncoding.DecodeString(unpadded); err == nil && isText(string(unpacked)) {
		s.addWithParts(name, string(unpacked))
	}
}

// addWhole takes a value however harmless it looks, and a very short one after its name.
func (s secrets) addWhole(name, value string) {
	if len(value) < shortestSecret {
		s.addPair(name, value)
		return
	}
	s.add(name, value)
	if _, isKnown := s.values[value]; !isKnown {
		s.values[value] = false
	}
}

// addPair takes a parameter or a cookie as it was sent, and as a server prints the map that it parsed.
func (s secrets) addPair(name, value string) {
	labels := []string{"?", "&"}
	if name != "" {
		labels = nil
		for _, between := range []string{`=`, `="`, `='`, `":"`, `": "`, `': '`, `: '`, `":["`, `": ["`, `': ['`, `:[`} {
			labels = append(labels, name+between)
		}
	}
	for _, label := range labels {
		s.labelled[labelled{label, value}] = true
	}
}

func isText(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

// addWithParts also takes what a server would parse out of a value, such as a cookie or a token after its scheme.
func (s secrets) addWithParts(name, value string) {
	s.add(name, value)
	parts := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(` ,;&:"'{}[]`, r) })
	for i, part := range parts {
		key, rest, _ := strings.Cut(part, "=")
		switch {
		case strings.Trim(rest, "=") != "":
			s.add(key, rest)
		case part == value:
		case i == 0: // A scheme or a user's name, unless it looks like more.
			if !setting().MatchString(part) {
				s.add("", part)
			}
		case credentialName().MatchString(name):
			s.add(name, part)
		default:
			s.add(parts[i-1], part)
		}
	}
}

func (s secrets) addHeader(name, value string) {
	switch strings.ToLower(name) {
	case "accept", "content-type": // Errors name media types.
	case "cookie":
		for cookie := range strings.SplitSeq(value, ";") {
			key, content, _ := strings.Cut(strings.TrimSpace(cookie), "=")
			s.addPair(key, strings.Trim(content, `"`))
		}
		fallthrough
	default:
		s.addWithParts(name, value)
	}
}

func (s secrets) addAddress(text string) {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" {
		return
	}
	if user := address.User; user != nil {
		password, _ := user.Password()
		s.add("password", password)
		s.labelled[labelled{user.Username() + ":", password}] = true
		s.values[base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password))] = true
		s.add("", user.Username()) // Some services take the token there.
	}
	// Not url.ParseQuery, which drops what is malformed. That is sent all the same.
	for _, pair := range strings.FieldsFunc(address.RawQuery, func(r rune) bool { return r == '&' }) {
		name, value, hasName := strings.Cut(pair, "=")
		if !hasName {
			name, value = "", pair
		}
		s.add(name, value)
		s.addPair(name, value)
		if decoded, err := url.PathUnescape(value); err == nil {
			s.addWithParts(name, decoded)
		}
	}
}

// addCommand goes by names alone, since most of a program's arguments and environment help to explain its errors.
func (s secrets) addCommand(args, environment []string) {
	take := func(name, value string) {
		s.addAddress(value)
		if _, err := os.Stat(value); err != nil && credentialName().MatchString(name) && !setting().MatchString(value) {
			s.addWithParts(name, value)
		}
	}
	for i, arg := range args {
		s.addAddress(arg)
		if at := strings.IndexAny(arg, "=:"); at > 0 && !strings.Contains(arg[:at], " ") {
			take(arg[:at], strings.TrimSpace(arg[at+1:]))
		}
		if i > 0 && strings.HasPrefix(args[i-1], "-") && !strings.Contains(args[i-1], "=") &&
			!strings.HasPrefix(arg, "-") {
			take(args[i-1], arg)
		}
	}
	for _, variable := range environment {
		if name, value, _ := strings.Cut(variable, "="); len(value) >= shortestToken {
			take(name, value)
		}
	}
}
