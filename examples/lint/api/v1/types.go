// Package v1 is a small operator API with three faults for `kin lint` to find.
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Gateway routes traffic to the backends that teams register with it.
// +kubebuilder:object:root=true
type Gateway struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec GatewaySpec `json:"spec"`
}

type GatewaySpec struct {
	// Each team applies its own route, and so removes everyone else's.
	Routes []Route `json:"routes"`

	// +listType=set
	Hosts []string `json:"hosts,omitEmpty"`
}

type Route struct {
	Name       string `json:"name"`
	BackendURL string `json:"backend_url"`
}
