package config

// S3 is the connection to an S3 bucket.
type S3 struct {
	Bucket          string `help:"Bucket to use. Keys start with the name of the site."`
	Endpoint        string `placeholder:"URL" help:"Address of a service other than Amazon's."`
	Region          string `default:"us-east-1" help:"Region of the bucket."`
	AccessKeyID     string `name:"access-key-id" help:"Access key. Without one, the AWS SDK looks for its default credentials."`
	SecretAccessKey string `help:"Its secret."`
	TLS             TLS    `embed:""`
}
