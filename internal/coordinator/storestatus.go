package coordinator

import "github.com/evofarm/evofarm/internal/replica"

// StoreStatus tells what is wrong with the store, or has been.
type StoreStatus struct {
	// StoreFault says why nothing can be stored at the moment, if that is so.
	StoreFault string `json:"store_fault,omitempty"`
	// CopyFault says why the store's private copy lacks the latest changes, if it does.
	CopyFault string `json:"copy_fault,omitempty"`
	// Repairs are the times in the last day that the store had lost data.
	Repairs []replica.Repair `json:"repairs,omitempty"`
}

// StoreStatus costs next to nothing, unlike Status.
func (c *Coordinator) StoreStatus() (status StoreStatus) {
	if fault := c.store.Fault(); fault != nil {
		status.StoreFault = fault.Error()
	}
	if c.replica != nil {
		status.Repairs = c.replica.Repairs()
		if fault := c.replica.ReplicaFault(); fault != nil {
			status.CopyFault = fault.Error()
		}
	}
	return status
}
