package config

import "regexp"

var (
	emailName = regexp.MustCompile(`(^|_)e?mail(_address|_hash|_sha256|_md5)?$`)
	phoneName = regexp.MustCompile(`(^|_)(phone|tel|telephone|mobile|msisdn)(_no|_number)?$`)
)

// IsContact reports whether the key's name says that it holds emails or phones, of which one person has few.
func (k *Key) IsContact() bool { return emailName.MatchString(k.Name) || phoneName.MatchString(k.Name) }
