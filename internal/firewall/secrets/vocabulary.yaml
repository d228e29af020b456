# What the detector knows beyond the gitleaks rules. Every word is in lower case.

# A name is looked at if it holds one of these.
keywords: [key, token, secret, pass, pwd, psw, bindpw, erlang_cookie, auth, credential]

# Endings of names, without their separators.
passwords: [password, passwd, passphrase, pwd, psw, storepass, keypass, bindpw, authtok, erlangcookie, pgpass, dbpass, requirepass]
secrets: [secret, secretkey]
keys:
  [token, auth, authorization, credential, credentials, apikey, accesskey, privatekey, authkey, signingkey,
   encryptionkey, masterkey, licensekey, appkey, appkeys, applicationkey, accountkey, clientkey, servicekey, adminkey,
   subscriptionkey, sessionkey, sharedkey, presharedkey, writekey, hmackey, jwtkey, rolekey, deploykey, serverkey,
   consumerkey, storagekey, functionskey, fernetkey, unsealkey, validationkey, decryptionkey, deterministickey, masterauth, clientkeydata]

# Last words of a name that do not change what it holds.
suffixes: [base, b, hex, value, string, prod, production, live, staging, dev, old, new, primary, secondary, v]

# Last words that make a name describe a secret instead of holding it.
properties: [id, ids, uuid, sid, arn, name, ref, file, path, dir, url, uri, sock, host, domain, address, version, sha, digest,
  checksum, fingerprint, thumbprint, algorithm, prefix, pattern, chars, alphabet, tenant, audience, client]

# Words that may stand between a name and its value.
links: [value, is, by, default, str, string, byte, body, bearer, basic, or, b]

# A value that starts like an object's id is a secret all the same after one of these and an underscore.
secret_prefixes: [sk, rk, pat, npg, nfp, re]

# In a .env file these words make a secret too.
settings: [key, keys, pw, pin, salt, pepper, seed, mnemonic, phrase, cookie, signature, private, otp, totp, pat, sk, creds, secrets, tokens, passcode]

# A name with one of these words holds nothing secret.
harmless:
  [public, pub, publishable, anon, hash, hashed, encrypted, sealed, existing, example, sample, fake, dummy, mock,
   checksum, test, testing, expected, want, invalid, wrong, bad]

# With one of these words a key or a token is no secret, but a password or the key of an API still is.
everyday: [site, gpg, cache, idempotency, partition, page, next, continuation, pagination, sync, resume, cursor, csrf, xsrf, lock]

# A token that holds one of these was typed for a manual, whatever its format.
examples:
  [example, xxxxx, "00000000", your_, your-, yourkey, yourtoken, placeholder, redacted, changeme, dummy, notreal,
   abcdefghijklmnopqrstuvwxyz, _here, -here]

# So was any other value that holds one of these.
placeholders:
  [your, xxx, change, replace, insert, sample, fake, mock, test, todo, invalid, wrong, default, demo, unsafe, insecure,
   foobar, deadbeef, "123456", abcdef, a1b2c3, not-a-, not_a_]

# A value that holds one of these counts only if it is long and mixed.
weak: [pass, pwd, secret, token, key, admin, root, user, guest, foo, postgres, mysql, "1234", abcd, abc123, qwerty, local]

skipped_rules:
  # Parsed here instead.
  - generic-api-key
  - private-key
  - curl-auth-header
  - curl-auth-user
  # Public by design.
  - flutterwave-public-key
  # No part of the token is fixed, so there is nothing to search for.
  - facebook-access-token

# Keywords that stand in the token itself, for rules whose own keywords may be anywhere in a file.
rule_keywords:
  airtable-personnal-access-token: [pat]
  cloudflare-origin-ca-key: [v1.0-]
  intra42-client-secret: [s-s4t2]
  jwt: [eyj, eya, eyi, eyk]
  sourcegraph-access-token: [sgp_]
  # The old form, s. and 24 characters, is also how a method call looks.
  vault-service-token: [hvs.]
