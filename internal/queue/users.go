package queue

import (
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"github.com/evofarm/evofarm/internal/access"
)

// Workers share one token. As one NATS user they could read each other's
// messages with a wildcard, so each connection is a user of its own. It issues
// its own JWT, with a signing key that is derived from its token. The server
// gives the users of the workers' key the permissions of workerScope, whatever
// their JWTs say.

// workerScope is the one definition of what a worker may do.
func workerScope(signingKey string) *jwt.UserScope {
	const self = "{{subject()}}"
	scope := jwt.NewUserScope()
	scope.Key = signingKey
	scope.Template.Pub.Allow.Add(from(self) + ">")
	scope.Template.Sub.Allow.Add(to(self) + ">")
	// The coordinator asks a worker for the chunks of its large messages.
	scope.Template.Resp = &jwt.ResponsePermission{MaxMsgs: 1, Expires: time.Minute}
	return scope
}

// account is the same for all farms, so that a worker knows it. It is a hash
// in the form of a public key, so nobody has the private key.
var account = func() string {
	sum := sha256.Sum256([]byte("evofarm account"))
	return string(must(nkeys.Encode(nkeys.PrefixByteAccount, sum[:])))
}()

func coordinatorKey(farmToken string) nkeys.KeyPair {
	return deriveKey(nkeys.PrefixByteAccount, "coordinator", farmToken)
}

// workerKey is the same for the farm's token and for the workers' token.
func workerKey(token string) nkeys.KeyPair {
	if !access.IsWorkerToken(token) {
		token = access.WorkerToken(token)
	}
	return deriveKey(nkeys.PrefixByteAccount, "worker", token)
}

func deriveKey(kind nkeys.PrefixByte, role, token string) nkeys.KeyPair {
	seed := sha256.Sum256([]byte("evofarm NATS key for " + role + "\n" + token))
	return must(nkeys.FromRawSeed(kind, seed[:]))
}

// A user is a new address, and the option that signs in with it. A server that
// has other means of authentication ignores the option.
type user struct {
	address string
	signIn  nats.Option
}

func coordinatorUser(farmToken string) user { return newUser(coordinatorKey(farmToken), false) }
func workerUser(token string) user          { return newUser(workerKey(token), true) }

func newUser(signingKey nkeys.KeyPair, scoped bool) user {
	key := must(nkeys.CreateUser())
	claims := jwt.NewUserClaims(must(key.PublicKey()))
	claims.IssuerAccount = account
	claims.SetScoped(scoped)
	signed := must(claims.Encode(signingKey))
	return user{address: claims.Subject, signIn: nats.UserJWT(func() (string, error) { return signed, nil }, key.Sign)}
}

func accountClaims(farmToken string) *jwt.AccountClaims {
	claims := jwt.NewAccountClaims(account)
	claims.SigningKeys.Add(must(coordinatorKey(farmToken).PublicKey()))
	claims.SigningKeys.AddScopedSigner(workerScope(must(workerKey(farmToken).PublicKey())))
	return claims
}

// usersConfig is the part of a server's config that lets a farm's users in, and nobody else.
func usersConfig(farmToken string) string {
	operatorKey := deriveKey(nkeys.PrefixByteOperator, "operator", farmToken)
	operator := jwt.NewOperatorClaims(must(operatorKey.PublicKey()))
	return fmt.Sprintf("operator: %q\nresolver: MEMORY\nresolver_preload: {%s: %q}\n",
		must(operator.Encode(operatorKey)), account, must(accountClaims(farmToken).Encode(operatorKey)))
}

// must is for calls that fail only by a mistake in the program, such as a wrong kind of key.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
