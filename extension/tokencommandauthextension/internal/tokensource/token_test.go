package tokensource

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const interval = 4 * time.Minute

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func jwtWith(claims string) string {
	return "e30." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + ".c2ln"
}

func jwtFor(lifetime time.Duration) string {
	return jwtWith(fmt.Sprintf(`{"exp":%d}`, epoch.Add(lifetime).Unix()))
}

func TestParseOutput(t *testing.T) {
	const execCredential = `{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":`
	for name, test := range map[string]struct {
		stdout, secret string
		refreshIn      time.Duration
	}{
		"bare":                     {"xyz\n", "xyz", interval},
		"saved on Windows":         {"\ufeffxyz\r\n\r\n", "xyz", interval},
		"with its scheme":          {"Basic YTpi", "Basic YTpi", interval},
		"quoted by jq":             {`"xyz"`, "xyz", interval},
		"dots but no JWT":          {"ya29.a.b", "ya29.a.b", interval},
		"JWT without exp":          {jwtWith(`{}`), jwtWith(`{}`), interval},
		"JWT":                      {jwtFor(time.Hour), jwtFor(time.Hour), 55 * time.Minute},
		"JWT with seconds to live": {jwtFor(4 * time.Second), jwtFor(4 * time.Second), 3 * time.Second},
		"OAuth":                    {`{"access_token":"xyz","expires_in":60,"status":"ok"}`, "xyz", 45 * time.Second},
		"OAuth, quoted lifetime":   {"{\n \"access_token\": \"xyz\",\n \"expires_in\": \"60\"\n}", "xyz", 45 * time.Second},
		"OAuth, no lifetime":       {`{"access_token":"xyz","expires_in":null}`, "xyz", interval},
		"OAuth, absurd lifetime":   {`{"access_token":"xyz","expires_in":1e30}`, "xyz", maxLifetime - maxRefreshLead},
		"OAuth, JWT's lifetime":    {`{"access_token":"` + jwtFor(time.Minute) + `"}`, jwtFor(time.Minute), 45 * time.Second},
		"OAuth, JWT ends sooner":   {`{"expires_in":900,"access_token":"` + jwtFor(time.Minute) + `"}`, jwtFor(time.Minute), 45 * time.Second},
		"OAuth, our clock is fast": {`{"expires_in":60,"access_token":"` + jwtFor(-time.Hour) + `"}`, jwtFor(-time.Hour), 45 * time.Second},
		"JWT with its scheme":      {"Bearer " + jwtFor(time.Hour), "Bearer " + jwtFor(time.Hour), 55 * time.Minute},
		"Azure CLI":                {fmt.Sprintf(`{"accessToken":"xyz","expiresOn":"2030-01-01 09:01:00.000000","expires_on":%d,"tokenType":"Bearer"}`, epoch.Unix()+60), "xyz", 45 * time.Second},
		"ExecCredential":           {execCredential + `{"token":"xyz","expirationTimestamp":"2030-01-01T01:01:00+01:00"}}`, "xyz", 45 * time.Second},
		"ExecCredential, no end":   {execCredential + `{"token":"xyz"}}`, "xyz", interval},
	} {
		t.Run(name, func(t *testing.T) {
			token, failure := parseOutput([]byte(test.stdout), "x-key", epoch, interval)
			require.Empty(t, failure)
			assert.Equal(t, test.secret, token.Secret())
			assert.Equal(t, test.refreshIn, token.RefreshAt.Sub(epoch))
			assert.True(t, token.usable(token.RefreshAt), "a refresh must start while the token still works")
			assert.NotContains(t, fmt.Sprintf("%v %+v %#v", token, token, token), test.secret)
		})
	}
}

func TestParseOutputFailures(t *testing.T) {
	for stdout, want := range map[string]FailureKind{
		" \n":                                    EmptyOutput,
		"null\n":                                 UnknownOutput,
		`{"error":"invalid_client"}`:             UnknownOutput,
		`{"access_token":"xyz"`:                  UnknownOutput,
		`{"Authorization":"a","X":"\n b\nc"}`:    InvalidToken,
		`["xyz"]`:                                UnknownOutput,
		`{"kind":"ExecCredential","status":{}}`:  UnknownOutput,
		"Logging in...\nxyz":                     InvalidToken,
		"a\x00b":                                 InvalidToken,
		"tök":                                    InvalidToken,
		`{"access_token":"a\r\nX-Other: b"}`:     InvalidToken,
		strings.Repeat("a", maxTokenBytes+1):     InvalidToken,
		jwtFor(-time.Second):                     ExpiredToken,
		`{"access_token":"xyz","expires_in":-1}`: ExpiredToken,
	} {
		_, got := parseOutput([]byte(stdout), "x-key", epoch, interval)
		assert.Equal(t, want, got, "%.60q", stdout)
	}
}

func TestHeaders(t *testing.T) {
	for stdout, want := range map[string]map[string]string{
		"xyz":             {"x-key": "Bearer xyz"},
		"Bearer xyz":      {"x-key": "Bearer xyz"},
		"Basic xyz":       {"x-key": "Basic xyz"},
		`{"X-KEY":"xyz"}`: {"X-Key": "xyz"},
		`{"authorization":"Bearer xyz","x-tenant":"7"}`: {"Authorization": "Bearer xyz", "X-Tenant": "7"},
	} {
		token, failure := parseOutput([]byte(stdout), "x-key", epoch, interval)
		require.Empty(t, failure, stdout)
		assert.Equal(t, want, token.Headers("x-key", "Bearer "))
		assert.Equal(t, "xyz", token.Credential())
		assert.NotContains(t, fmt.Sprintf("%+v", token), "xyz")
	}
}

func FuzzParseOutput(f *testing.F) {
	f.Add(jwtFor(time.Hour))
	f.Add(`{"access_token":"xyz","expires_in":60}`)
	f.Add(`{"kind":"ExecCredential","status":{"token":"xyz","expirationTimestamp":"2031-01-01T00:00:00Z"}}`)
	f.Fuzz(func(t *testing.T, stdout string) {
		if token, failure := parseOutput([]byte(stdout), "x-key", epoch, interval); failure == "" {
			assert.Regexp(t, `^[!-~]([ -~]*[!-~])?$`, token.Secret())
			assert.True(t, token.usable(epoch))
		}
	})
}
