# SPDX-License-Identifier: GPL-2.0
# The runner finds its suites beside its real path, so bin/ has only a link to it.

PREFIX ?= /usr/local
INSTALL_ROOT = $(DESTDIR)$(PREFIX)
INSTALLED_PROGRAMS = $(INSTALL_ROOT)/libexec/pmucheck
INSTALLED_LINK = $(INSTALL_ROOT)/bin/pmucheck
INSTALLED_MANUAL = $(INSTALL_ROOT)/share/man/man1/pmucheck.1
INSTALLED_COMPLETION = $(INSTALL_ROOT)/share/bash-completion/completions/pmucheck

# The shell leaves a quoted ~ alone, and so does make.
override PREFIX := $(if $(filter ~ ~/%,$(firstword $(PREFIX))),$(HOME)$(PREFIX:~%=%),$(PREFIX))

.PHONY: install uninstall deb

install: all ## install the programs, man page and bash completion [PREFIX= DESTDIR=]
	install -D -m 755 -t '$(INSTALLED_PROGRAMS)' $(PROGRAMS:%=$(O)/%)
	install -D -m 644 packaging/pmucheck.1 '$(INSTALLED_MANUAL)'
	install -D -m 644 packaging/completion.bash '$(INSTALLED_COMPLETION)'
	umask 022 && mkdir -p '$(INSTALL_ROOT)/bin'
	ln -sfrT '$(INSTALLED_PROGRAMS)/pmucheck' '$(INSTALLED_LINK)'

uninstall: ## remove what install put there [PREFIX= DESTDIR=]
	rm -f '$(INSTALLED_LINK)' '$(INSTALLED_MANUAL)' '$(INSTALLED_COMPLETION)'
	rm -rf '$(INSTALLED_PROGRAMS)'

deb: $(if $(CROSS_COMPILE),,all) ## build a Debian package for this machine, in the build folder
	$(if $(CROSS_COMPILE),$(error make deb builds only for this machine; use make bundle))
	@scripts/apt-install.sh dpkg-dev
	@rm -rf '$(O)/deb'
	@$(MAKE) -s install PREFIX=/usr DESTDIR='$(O)/deb/debian/pmucheck'
	@packaging/deb.sh '$(O)/deb' '$(O)'
