package app

import (
	"context"
	"net/http"

	"tidings/internal/events"
	"tidings/subgraphs/users/personal"
)

func (a *App) linkPersonal(*services) *personal.Service { return new(personal.Service) }

func (s *services) personalConsumers() []events.Consumer { return nil }

func (a *App) sweepPersonal(context.Context) error { return nil }

func (a *App) mountPersonal(*http.ServeMux, limits) {}
