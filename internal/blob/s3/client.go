package s3

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"tidings/internal/config"
)

const (
	connectTimeout = 2 * time.Second
	answerTimeout  = 10 * time.Second
	// requestTimeout can cover a whole request because none carries more than one part or window.
	requestTimeout = time.Minute
)

func newClient(settings config.S3) (*s3.Client, error) {
	secure, err := settings.TLS.Load()
	if err != nil {
		return nil, fmt.Errorf("s3: %w", err)
	}
	options := s3.Options{
		Region: settings.Region,
		HTTPClient: awshttp.NewBuildableClient().WithTimeout(requestTimeout).
			WithDialerOptions(func(d *net.Dialer) { d.Timeout = connectTimeout }).
			WithTransportOptions(func(t *http.Transport) {
				t.ResponseHeaderTimeout, t.MaxIdleConnsPerHost = answerTimeout, t.MaxIdleConns
				if secure != nil {
					t.TLSClientConfig = secure
				}
			}),
		Retryer: retry.NewStandard(func(o *retry.StandardOptions) {
			o.MaxBackoff, o.RateLimiter = 250*time.Millisecond, ratelimit.None
		}),
		// Many servers other than Amazon's reject the SDK's optional checksums.
		RequestChecksumCalculation: aws.RequestChecksumCalculationWhenRequired,
		ResponseChecksumValidation: aws.ResponseChecksumValidationWhenRequired,
	}
	if settings.Endpoint != "" {
		endpoint, err := url.Parse(settings.Endpoint)
		if err != nil || endpoint.Host == "" || endpoint.Scheme != "https" && (endpoint.Scheme != "http" || secure != nil) {
			return nil, errors.New("--s3-endpoint must be an https:// URL, or an http:// one with no TLS settings")
		}
		options.BaseEndpoint, options.UsePathStyle = &settings.Endpoint, true
	}
	if options.Credentials, err = credentialsOf(settings); err != nil {
		return nil, err
	}
	return s3.New(options), nil
}

// credentialsOf turns to the SDK's default chain, and so to the environment, only when no key is set.
func credentialsOf(settings config.S3) (aws.CredentialsProvider, error) {
	switch key, secret := settings.AccessKeyID, settings.SecretAccessKey; {
	case key != "" && secret != "":
		return credentials.NewStaticCredentialsProvider(key, secret, ""), nil
	case key != "" || secret != "":
		return nil, errors.New("--s3-access-key-id and --s3-secret-access-key must be set together")
	}
	defaults, err := awsconfig.LoadDefaultConfig(context.Background(), awsconfig.WithRegion(settings.Region))
	return defaults.Credentials, err
}
