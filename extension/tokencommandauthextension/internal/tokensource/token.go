package tokensource

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"
)

const (
	maxTokenBytes = 64 << 10
	// maxLifetime keeps absurd lifetimes from overflowing a Duration.
	maxLifetime = 365 * 24 * time.Hour
	// A token is refreshed a quarter of its lifetime before it expires, and given up a tenth before, to allow for
	// the request's way and for clock skew. These cap the two leads.
	maxRefreshLead = 5 * time.Minute
	maxExpiryLead  = 10 * time.Second
)

// Token is the result of one run.
type Token struct {
	RefreshAt time.Time
	expiry    time.Time // zero if unknown
	secret    *string   // a pointer, so that it prints as an address and tells two runs apart
}

// Secret returns the token's text.
func (t Token) Secret() string { return *t.secret }

func (t Token) usable(now time.Time) bool {
	return t.secret != nil && (t.expiry.IsZero() || now.Before(t.expiry))
}

// FitsHeader reports whether both HTTP and gRPC allow the text in a header's value.
func FitsHeader(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

// parseOutput reads a bare token, an OAuth token response or a Kubernetes ExecCredential.
func parseOutput(stdout []byte, now time.Time, refreshInterval time.Duration) (Token, FailureKind) {
	now = now.Round(0) // by the wall clock: the monotonic one stands still while a laptop sleeps
	stdout = bytes.TrimSpace(bytes.TrimPrefix(stdout, []byte("\ufeff")))
	if len(stdout) == 0 {
		return Token{}, EmptyOutput
	}
	secret, expiry := string(stdout), time.Time{}
	if strings.ContainsRune(`{["`, rune(stdout[0])) || secret == "null" {
		if secret, expiry = parseJSON(stdout, now); secret == "" {
			return Token{}, UnknownOutput
		}
	}
	if !FitsHeader(secret) || len(secret) > maxTokenBytes {
		return Token{}, InvalidToken
	}
	// A stated lifetime outranks a JWT that merely looks expired, since this machine's clock may be wrong.
	if claimed := jwtExpiry(secret, now); expiry.IsZero() || claimed.After(now) && claimed.Before(expiry) {
		expiry = claimed
	}
	if expiry.IsZero() {
		return Token{secret: &secret, RefreshAt: now.Add(refreshInterval)}, ""
	}
	lifetime := expiry.Sub(now)
	if lifetime <= 0 {
		return Token{}, ExpiredToken
	}
	return Token{
		secret:    &secret,
		RefreshAt: expiry.Add(-min(lifetime/4, maxRefreshLead)),
		expiry:    expiry.Add(-min(lifetime/10, maxExpiryLead)),
	}, ""
}

// parseJSON returns no secret for JSON of any other shape. It drops the decoder's error, which may quote the output.
func parseJSON(stdout []byte, now time.Time) (secret string, expiry time.Time) {
	if json.Unmarshal(stdout, &secret) == nil {
		return strings.TrimSpace(secret), time.Time{} // as jq prints it without -r
	}
	var output struct {
		AccessToken string      `json:"access_token"`
		ExpiresIn   json.Number `json:"expires_in"` // some issuers quote it
		Kind        string      `json:"kind"`
		Status      json.RawMessage
	}
	if json.Unmarshal(stdout, &output) != nil {
		return "", time.Time{}
	}
	if output.Kind == "ExecCredential" {
		var status struct {
			Token               string    `json:"token"`
			ExpirationTimestamp time.Time `json:"expirationTimestamp"`
		}
		if json.Unmarshal(output.Status, &status) != nil {
			return "", time.Time{}
		}
		return strings.TrimSpace(status.Token), status.ExpirationTimestamp
	}
	if seconds, _ := output.ExpiresIn.Float64(); seconds != 0 {
		expiry = after(now, seconds)
	}
	return strings.TrimSpace(output.AccessToken), expiry
}

// jwtExpiry returns the `exp` claim, unverified, or the zero time.
func jwtExpiry(secret string, now time.Time) time.Time {
	parts := strings.Split(secret, ".")
	if len(parts) != 3 {
		return time.Time{}
	}
	payload, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(parts[1], "="))
	var claims struct {
		Exp float64 `json:"exp"`
	}
	if err != nil || json.Unmarshal(payload, &claims) != nil || claims.Exp == 0 {
		return time.Time{}
	}
	return after(now.Truncate(time.Second), claims.Exp-float64(now.Unix()))
}

func after(now time.Time, seconds float64) time.Time {
	seconds = min(max(seconds, -maxLifetime.Seconds()), maxLifetime.Seconds())
	return now.Add(time.Duration(seconds * float64(time.Second)))
}
