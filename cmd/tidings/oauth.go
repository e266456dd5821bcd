package main

type oauthCommands struct{}
