#!/bin/sh
# Fails on any error or warning of lintian's. What static linking causes is overridden in the package. There is no
# copyright file until planguard has a licence.
exec lintian --allow-root --fail-on error,warning --suppress-tags no-copyright-file "$@"
