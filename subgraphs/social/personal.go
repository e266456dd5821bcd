package social

// PersonalStore is the part of a Store that exports and erases one account's data.
type PersonalStore interface{}
