version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - ginkgolinter
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    staticcheck:
      checks: [all, -ST1001, -ST1005, -QF1001, -QF1008] # suites dot-import; errors start with Quint's and the DSL's names
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
        - name: unreachable-code
    depguard:
      rules:
        itf:
          files: ["**/itf/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/quintconnectginkgo/quint-connect-ginkgo/itf
          deny:
            - { pkg: github.com/quintconnectginkgo/quint-connect-ginkgo, desc: itf imports none of our packages }
        quintexec:
          files: ["**/quintexec/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/quintconnectginkgo/quint-connect-ginkgo/itf
            - github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec
          deny:
            - { pkg: github.com/quintconnectginkgo/quint-connect-ginkgo, desc: quintexec imports only itf }
        core:
          files: ["**/core/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/quintconnectginkgo/quint-connect-ginkgo/itf
            - github.com/quintconnectginkgo/quint-connect-ginkgo/core
          deny:
            - { pkg: github.com/quintconnectginkgo/quint-connect-ginkgo, desc: core imports only itf }
            - { pkg: github.com/onsi, desc: core knows nothing of Ginkgo or Gomega }
            - { pkg: os, desc: core does no I/O }
        matchers:
          files: ["**/matchers/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/quintconnectginkgo/quint-connect-ginkgo/itf
            - github.com/quintconnectginkgo/quint-connect-ginkgo/core
          deny:
            - { pkg: github.com/quintconnectginkgo/quint-connect-ginkgo, desc: matchers imports only core and itf }
            - { pkg: github.com/onsi/ginkgo, desc: matchers work in plain tests }
        internal:
          files: ["**/qcginkgo/internal/**", "!$test"]
          deny:
            - { pkg: github.com/onsi/ginkgo, desc: only package qcginkgo itself knows Ginkgo }

formatters:
  enable: [gofmt]
