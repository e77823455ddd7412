// Package browser tests the dashboard in Chromium, against farms on loopback.
package browser
