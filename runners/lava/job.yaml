# SPDX-License-Identifier: GPL-2.0
# A job template: fill it in with envsubst. For a real board, replace device_type, context and
# the deploy and boot methods with its own, and keep the overlays and the test action.
job_name: pmucheck
device_type: qemu
visibility: public
context:
  arch: "${QEMU_ARCH}"

timeouts:
  job: {minutes: 30}
  action: {minutes: 5}

actions:
  - deploy:
      to: tmpfs
      images:
        kernel:
          url: "${KERNEL_URL}"
          image_arg: -kernel {kernel} -append "${BOOT_ARGS}"
        initrd:
          url: "${INITRD_URL}"
          image_arg: -initrd {initrd}
          format: cpio.newc
          overlays:
            lava: true
            pmucheck:
              url: "${BUNDLE_URL}"
              format: tar
              path: /opt/pmucheck

  - boot:
      method: qemu
      media: tmpfs
      prompts: ["[/~] # "]
      # A quiet kernel prints no "Linux version" line to wait for.
      parameters: {kernel-start-message: ""}

  - test:
      timeout: {minutes: 20}
      definitions:
        - name: pmucheck
          from: git
          repository: "${REPOSITORY}"
          path: runners/lava/pmucheck.yaml
          history: false
          parameters:
            ARGS: "${ARGS}"
