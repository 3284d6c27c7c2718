package client

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
)

// ParseHeaders reads each 'Name: value', and returns too the variables of the environment that went into them.
// It never quotes a value in an error, since it may be a secret.
func ParseHeaders(given []string) (headers http.Header, variables map[string]string, err error) {
	headers, variables = http.Header{}, map[string]string{}
	variable := regexp.MustCompile(`\$\{\w+\}|\$[A-Z_][A-Z0-9_]*$`)
	for i, header := range given {
		name, value, ok := strings.Cut(header, ":")
		if !ok || name == "" || strings.ContainsAny(name, " \t=") {
			return nil, nil, fmt.Errorf("--header number %d must have the form 'Name: value'", i+1)
		}
		value = variable.ReplaceAllStringFunc(value, func(reference string) string {
			reference = strings.Trim(reference, "${}")
			setting := os.Getenv(reference)
			variables[reference] = strings.TrimSpace(setting)
			if setting == "" {
				err = fmt.Errorf("the header %s names an environment variable that is not set", name)
			}
			return setting
		})
		value = strings.TrimSpace(value)
		if strings.ContainsAny(value, "\r\n") {
			return nil, nil, fmt.Errorf("the header %s has a line break in its value", name)
		}
		headers.Add(name, value)
	}
	return headers, variables, err
}
