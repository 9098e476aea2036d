//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
)

var _ = Describe("the process", Label("committed"), func() {
	DescribeTable("exits with", func(code int, args ...string) {
		session, err := gexec.Start(exec.Command("qcginkgo", args...), GinkgoWriter, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		Expect(session.Wait(time.Minute)).To(gexec.Exit(code))
	},
		Entry("0 for help", 0, "--help"),
		Entry("1 for a failure", 1, "show", "missing.itf.json"),
		Entry("2 for an unknown command", 2, "replay"),
		Entry("2 for an unknown flag", 2, "show", "--colour", "x"),
		Entry("2 for a bad value", 2, "record", "--traces", "0", "x.qnt"),
	)

	DescribeTable("ends Quint and writes nothing on Ctrl-C", func(command string) {
		dir, work := GinkgoT().TempDir(), GinkgoT().TempDir()
		pipe, quint := filepath.Join(dir, "pipe"), filepath.Join(dir, "quint")
		Expect(syscall.Mkfifo(pipe, 0o600)).To(Succeed())
		// The stand-in holds the pipe open for as long as it lives.
		script := fmt.Sprintf("#!/bin/sh\n[ $1 = --version ] && echo 0.35.0 && exit\nexec sleep 100 >%q\n", pipe)
		Expect(os.WriteFile(quint, []byte(script), 0o700)).To(Succeed())
		opened, closed := make(chan struct{}), make(chan struct{})
		go func() {
			file, err := os.Open(pipe)
			if err != nil {
				return
			}
			close(opened)
			_, _ = io.Copy(io.Discard, file)
			_ = file.Close()
			close(closed)
		}()

		cmd := exec.Command("qcginkgo", command, filepath.Join(root, "testdata/wallet.qnt"))
		cmd.Dir = work
		cmd.Env = append(os.Environ(), "QUINT_BIN="+quint, "QUINT_CACHE="+dir, "QUINT_BACKEND=typescript")
		session, err := gexec.Start(cmd, GinkgoWriter, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { session.Kill() })
		Eventually(opened, time.Minute).Should(BeClosed())

		Expect(session.Interrupt().Wait(time.Minute)).To(gexec.Exit(exitInterrupted))
		Eventually(closed, 30*time.Second).Should(BeClosed())
		Expect(os.ReadDir(work)).To(BeEmpty())
	}, Entry(nil, "init"), Entry(nil, "record"))
})
