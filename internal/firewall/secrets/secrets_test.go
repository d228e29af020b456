package secrets

import (
	"context"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var alphabets = map[string]string{
	"alnum":  "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789",
	"base64": "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+/",
	"lower":  "abcdefghijklmnopqrstuvwxyz0123456789",
	"base32": "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567",
	"hex":    "0123456789abcdef",
	"digits": "0123456789",
}

var blanks = regexp.MustCompile(`‹(\w+) (\d+)›`)

// fill replaces each ‹alphabet length› with random characters, so that no test file holds a credential.
func fill(random *rand.Rand, template string) string {
	return blanks.ReplaceAllStringFunc(template, func(blank string) string {
		parts := blanks.FindStringSubmatch(blank)
		length, _ := strconv.Atoi(parts[2])
		filled, alphabet := make([]byte, length), alphabets[parts[1]]
		for i := range filled {
			filled[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(filled)
	})
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func TestTokensAreFoundExactlyInAnySurrounding(t *testing.T) {
	tokens := map[string]string{
		"github-pat":                             "ghp_‹alnum 36›",
		"github-fine-grained-pat":                "github_pat_‹alnum 22›_‹alnum 59›",
		"gitlab-pat":                             "glpat-‹alnum 20›",
		"aws-access-token":                       "AKIA‹base32 16›",
		"anthropic-api-key":                      "sk-ant-api03-‹alnum 93›AA",
		"openai-api-key":                         "sk-proj-‹alnum 74›T3BlbkFJ‹alnum 74›",
		"gcp-api-key":                            "AIza‹alnum 35›",
		"stripe-access-token":                    "sk_live_‹alnum 24›",
		"slack-bot-token":                        "xoxb-‹digits 12›-‹digits 13›-‹alnum 24›",
		"slack-webhook-url":                      "hooks.slack.com/services/T‹base32 8›/B‹base32 10›/‹alnum 24›",
		"aws-amazon-bedrock-api-key-short-lived": "bedrock-api-key-YmVkcm9jay5hbWF6" + "b25hd3MuY29tL‹alnum 60›+/‹alnum 60›=",
		"npm-access-token":                       "npm_‹alnum 36›",
		"sendgrid-api-token":                     "SG.‹alnum 22›.‹alnum 43›",
		"azure-ad-client-secret":                 "‹alnum 3›8Q~‹alnum 34›",
		"hashicorp-tf-api-token":                 "‹alnum 14›.atlasv1.‹alnum 67›",
		"atlassian-api-token":                    "ATATT3‹alnum 186›",
		"jwt":                                    "eyJ‹alnum 33›.eyJ‹alnum 90›.‹alnum 43›",
	}
	surroundings := []string{"%s", "12\t%s\n", `{"out":"a\n%s\n"}`, `{\"v\":\"%s\"}`, "f(%s, 1)", "<v>%s</v>", "?a=%s&b", "It is %s.\r\n"}
	random := seeded()
	for kind, template := range tokens {
		for _, around := range surroundings {
			token, start := fill(random, template), strings.Index(around, "%s")
			assert.Equal(t, []Match{{kind, start, start + len(token)}}, Find(context.Background(), fmt.Sprintf(around, token)), around)
		}
	}
}

func TestSecretsAreFoundByTheirPlace(t *testing.T) {
	for _, c := range [][4]string{
		{kindGeneric, "AWS_SECRET_ACCESS_KEY=", "‹base64 40›", "\n"},
		{kindGeneric, "3: aws_secret_access_key = ", "‹alnum 20›/‹alnum 19›", "\r\n"},
		{kindGeneric, `export DB_PASSWORD="`, "Winter" + "2031!", `"`},
		{kindGeneric, "REDIS_PASS=", "hunter" + "22", " # cache"},
		{kindGeneric, "ADMIN_PASSWORD=", "violet-otter-" + "drums-daily", ""},
		{kindGeneric, "SECRET_KEY='", "k(‹lower 9›#$‹lower 20›)*&‹lower 9›", "'"},
		{kindGeneric, "SECRET_KEY_BASE=", "‹hex 128›", ""},
		{kindGeneric, "API_KEY_MAPS=", "‹alnum 32›", ""},
		{kindGeneric, "MAPS_KEY=", "‹lower 32›", ""},
		{kindGeneric, `A=1\nAPI_TOKEN=`, "‹alnum 24›", `\nB=2`},
		{kindGeneric, `{\"clientSecret\": \"`, "‹alnum 32›", `\"}`},
		{kindGeneric, `config['apiKey'] = '`, "‹hex 32›", `';`},
		{kindGeneric, "  password: ", "Tr0ub4" + "dor&3x", "\n"},
		{kindGeneric, "//registry.example/:_authToken=", "‹hex 8›-‹hex 4›-‹hex 4›-‹hex 4›-‹hex 12›", ""},
		{kindGeneric, "Server=db;User Id=sa;Password=", "‹alnum 12›7", ";Encrypt=true"},
		{kindGeneric, "AccountName=a;AccountKey=", "‹base64 86›==", ";Suffix=b"},
		{kindGeneric, "<password>", "‹alnum 20›", "</password>"},
		{kindGeneric, "> Authorization: Bearer ", "‹alnum 40›", "\n"},
		{kindGeneric, "GET /v1?page=2&access_token=", "‹alnum 30›", "&x=1"},
		{kindGeneric, "mysql --password=", "‹alnum 16›", " app"},
		{kindGeneric, "machine git.example login bot password ", "‹alnum 20›", "\n"},
		{kindGeneric, "deploy --token ", "‹alnum 32›", " --prod"},
		{kindGeneric, "- name: DB_PASSWORD\n  value: \"", "‹alnum 20›", `"`},
		{kindGeneric, "define('DB_PASSWORD', '", "‹alnum 20›", "');"},
		{kindGeneric, "System.setProperty(\"db.password\", \"", "‹alnum 20›", "\");"},
		{kindGeneric, "<add key=\"ApiKey\" value=\"", "‹alnum 20›", "\" />"},
		{kindGeneric, "<key>APIKey</key>\n\t<string>", "‹alnum 20›", "</string>"},
		{kindGeneric, "ENV DB_PASSWORD ", "‹alnum 20›", "\n"},
		{kindGeneric, "requirepass ", "‹alnum 20›", ""},
		{kindGeneric, "CREATE USER a WITH PASSWORD '", "‹alnum 20›", "';"},
		{kindGeneric, "CREATE USER a IDENTIFIED BY '", "‹alnum 20›", "';"},
		{kindGeneric, "{\"name\": \"DB_PASSWORD\", \"slotSetting\": false, \"value\": \"", "‹alnum 20›", "\"}"},
		{kindGeneric, "{\\n  \\\"Name\\\": \\\"db_password\\\",\\n  \\\"Value\\\": \\\"", "‹alnum 20›", "\\\"\\n}"},
		{kindGeneric, "│ DB_PASSWORD │ ", "‹alnum 20›", " │"},
		{kindGeneric, "fastcgi_param API_TOKEN ", "‹alnum 20›", ";"},
		{kindGeneric, "storePassword \"", "‹alnum 20›", "\""},
		{kindGeneric, "buildConfigField \"String\", \"API_KEY\", \"\\\"", "‹alnum 20›", "\\\"\""},
		{kindGeneric, "mysqldump -u root -p", "‹alnum 20›", " shop"},
		{kindGeneric, "sshpass -p '", "‹alnum 20›", "' ssh a"},
		{kindGeneric, "redis-cli -h a -a ", "‹alnum 20›", " ping"},
		{kindGeneric, "password: >-\n  ", "‹alnum 20›", "\n"},
		{kindGeneric, "variable \"db_password\" {\n  default = \"", "‹alnum 20›", "\"\n}"},
		{kindGeneric, "\"args\": [\n  \"--api-key\",\n  \"", "‹alnum 20›", "\"\n]"},
		{kindGeneric, "{\"Name\": \"/app/db_password\", \"Type\": \"SecureString\", \"Value\": \"", "‹alnum 20›", "\"}"},
		{kindGeneric, "CURSOR_API_KEY=", "‹alnum 32›", ""},
		{kindGeneric, "NEXT_AUTH_SECRET=", "‹alnum 32›", ""},
		{kindGeneric, "CACHE_PASSWORD=", "‹alnum 16›", ""},
		{"datadog-access-token", "DATADOG_APP_KEY=", "‹hex 40›", ""},
		{kindURLPassword, "DATABASE_URL=postgres://app:", "‹alnum 14›4", "@db.internal:5432/app"},
		{kindURLPassword, "redis://:", "p@9" + "Lm#x2Vq", "@cache:6379"},
		{kindURLPassword, `"mongodb+srv://u:`, "‹alnum 8›%2F‹alnum 8›", `@c0.example.net/db"`},
		{kindCurlUser, "curl -s -u ci:", "‹alnum 20›", " https://ci.example"},
	} {
		secret := fill(seeded(), c[2])
		assert.Equal(t, []Match{{c[0], len(c[1]), len(c[1]) + len(secret)}}, Find(context.Background(), c[1]+secret+c[3]), c[1])
	}
}

func TestNearlyEveryGeneratedValueIsFound(t *testing.T) {
	random := seeded()
	for _, blank := range []string{"‹alnum 20›", "‹alnum 32›", "‹base64 40›", "‹lower 24›", "‹base32 32›", "‹hex 20›", "‹hex 32›"} {
		missed := 0
		for range 2000 {
			if Find(context.Background(), "API_KEY="+fill(random, blank)) == nil {
				missed++
			}
		}
		assert.LessOrEqual(t, missed, 20, blank)
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	text, err := os.ReadFile(filepath.Join("testdata", "ordinary.txt"))
	require.NoError(t, err)
	for line := range strings.Lines(fill(seeded(), string(text))) {
		assert.Empty(t, Find(context.Background(), line), line)
	}
}

func TestPrivateKeysLoseTheirBodyAndKeepTheirLines(t *testing.T) {
	header := "-----BEGIN RSA PRIVATE " + "KEY-----"
	lines := append([]string{header}, strings.Fields(fill(seeded(), strings.Repeat("‹base64 64› ", 5)+"‹base64 10›=="))...)
	lines = append(lines, strings.Replace(header, "BEGIN", "END", 1))
	mask := Mask("x", []Match{{kindPrivateKey, 0, 1}})
	for _, format := range []string{"%[2]s\n", "%[2]s\r\n", "%d: %s\n", "%6d\t%s\n", "  %[2]s\n", "a/key.pem:%d:%s\n", "\t\"%[2]s\\n\" +\n"} {
		var text, want string
		for i, line := range lines {
			text += fmt.Sprintf(format, i+998, line)
			if line[0] != '-' {
				line = mask
			}
			want += fmt.Sprintf(format, i+998, line)
		}
		assert.Equal(t, want, Mask(text, Find(context.Background(), text)), format)
	}

	escaped := strings.Join(lines, `\n`)
	assert.Equal(t, header+`\n`+mask+`\n`+lines[len(lines)-1], Mask(escaped, Find(context.Background(), escaped)))
	cutOff := strings.Join(lines[:3], "\n")
	assert.Equal(t, header+"\n"+mask+"\n"+mask, Mask(cutOff, Find(context.Background(), cutOff)))
}

func TestHasMaskKnowsOnlyRealMasks(t *testing.T) {
	text := fill(seeded(), "TOKEN=ghp_‹alnum 36›")
	assert.True(t, HasMask("airlock-masked:x "+Mask(text, Find(context.Background(), text))))
	assert.False(t, HasMask(text))
	assert.False(t, HasMask("[airlock-masked:github-pat:000000]"))
	sources, _ := filepath.Glob("*.go")
	for _, path := range sources {
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.False(t, HasMask(string(source)), path)
	}
}

func TestEncodedDataIsLeftAlone(t *testing.T) {
	data := make([]byte, 4<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	blob := base64.StdEncoding.EncodeToString(data)
	assert.Empty(t, Find(context.Background(), blob+fill(seeded(), "/EAAA‹alnum 40›+‹base64 40›")))
}

// A new release of gitleaks may change the templates that this package takes apart.
func TestEveryGitleaksRuleIsUsable(t *testing.T) {
	set := gitleaks()
	assert.Greater(t, len(set.tokens), 100)
	assert.Greater(t, len(set.named), 80)
	for _, r := range set.tokens {
		assert.NotEmpty(t, r.Keywords, r.ID)
		assert.GreaterOrEqual(t, len(r.shape().allowed), 8, r.ID)
		assert.NotNil(t, r.regexp())
	}
	for _, r := range set.named {
		assert.NotNil(t, r.value())
	}
}

func FuzzMask(f *testing.F) {
	for _, seed := range []string{
		"A_KEY=‹alnum 30›\nx://u:‹alnum 12›@h ghp_‹alnum 36›", "curl -u a:‹alnum 12›", "key=;;;;;;", `\ntoken: "‹hex 32›"`,
		"-----BEGIN PRIVATE " + "KEY-----\n‹base64 64›\n‹base64 64›\nAA==\n", `{"name": "A_KEY", "value": "‹alnum 20›"}`, "<key>token</key>\n<string>‹hex 32›",
		"the API key is ‹alnum 20›", "secret: |\n ‹alnum 20›", "mysql -p‹alnum 12›", "u:‹alnum 12›@tcp(", "AKIA‹base32 16›,‹base64 40›", `"sensitive": true, "value": "a`,
	} {
		f.Add(fill(seeded(), seed))
	}
	f.Fuzz(func(t *testing.T, text string) {
		matches, done := Find(context.Background(), text), 0
		for _, match := range matches {
			require.True(t, done <= match.Start && match.Start < match.End && match.End <= len(text))
			done = match.End
		}
		masked := Mask(text, matches)
		require.Equal(t, strings.Count(text, "\n"), strings.Count(masked, "\n"))
		require.Equal(t, len(matches) > 0 || HasMask(text), HasMask(masked))
	})
}

func TestMasksAreNotMaskedAgain(t *testing.T) {
	text := fill(seeded(), "A_KEY=‹alnum 30› x://u:‹alnum 20›@h https://ghp_‹alnum 36›@h token: 'glpat-‹alnum 20›'")
	matches := Find(context.Background(), text)
	assert.Len(t, matches, 4)
	assert.Empty(t, Find(context.Background(), Mask(text, matches)))
}
