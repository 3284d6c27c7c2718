// Package weburl says when two addresses are the same party, and when one is this machine.
//
// Those two answers decide where a key or a token may go, so every command must give the same ones.
package weburl

import (
	"net/netip"
	"net/url"
	"strings"
)

// Parse reports false for anything but an http or https address with a host.
// It gives no error, which would quote what may hold a secret.
func Parse(text string) (*url.URL, bool) {
	address, err := url.Parse(text)
	return address, err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
}

// Origin returns the scheme, host and port of an address, in the form in which two can be compared.
// It has none of the parts that may hold a secret.
func Origin(address *url.URL) string {
	usualPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	return address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), usualPort)
}

// IsLoopback goes by the address alone, and looks up no name.
func IsLoopback(address *url.URL) bool {
	ip, _ := netip.ParseAddr(address.Hostname()) // A name gives the zero value, which is no loopback.
	return ip.IsLoopback() || strings.EqualFold(address.Hostname(), "localhost")
}
