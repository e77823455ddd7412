package farm

import "os"

// Temporary returns the options with a new data folder, named after its purpose,
// and with no address, so that the farm takes a private port.
func (o Options) Temporary(purpose string) (_ Options, remove func() error, err error) {
	config := *o.Config
	config.Listen = ""
	o.Config = &config
	o.temporary = true
	config.Data, err = os.MkdirTemp("", "evofarm-"+purpose+"-")
	return o, func() error { return os.RemoveAll(config.Data) }, err
}
