package pages

import (
	"tidings/internal/fault"
	"tidings/internal/text"
)

const maxToken = 500

// linked shows the form behind a mailed link.
func linked(form string) func(visit) error {
	return func(v visit) error {
		token := text.Label(v.r.Form.Get("token"), maxToken)
		if token == "" {
			return fault.Invalid("token", "this link is incomplete: copy the whole of it from the message")
		}
		return v.ask(form, v.within(formLifetime, state{Token: token}), nil)
	}
}

func (v visit) verifyEmail(s state) error {
	err := v.Users.VerifyEmail(v.r.Context(), s.Token)
	if err == nil {
		v.show("verified", view{}, nil)
	}
	return err
}

func (v visit) resetPassword(s state) error {
	switch err := v.Users.ResetPassword(v.r.Context(), s.Token, v.r.PostForm.Get("password")); {
	case err == nil:
		v.show("reset", view{}, nil)
		return nil
	case fault.Public(err).Field == "token":
		return v.ask("forgot-password", v.within(formLifetime, state{}), err)
	default:
		return v.ask("reset-password", s, err)
	}
}

func (v visit) forgotPassword() error {
	return v.ask("forgot-password", v.within(formLifetime, state{}), nil)
}

func (v visit) requestReset(s state) error {
	s.Login = text.Label(v.r.PostForm.Get("login"), maxLogin)
	if err := v.Users.RequestReset(v.r.Context(), s.Login); err != nil {
		return v.ask("forgot-password", s, err)
	}
	v.show("mailed", view{}, nil)
	return nil
}
