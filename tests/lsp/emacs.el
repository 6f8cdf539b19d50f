;; Compiles k.cu, goes to the first error, and writes the line and character that it lands on.
(find-file "k.cu")
(let ((source (current-buffer))
      (output (compile compile-command)))
  (while (get-buffer-process output)
    (accept-process-output nil 0.05))
  (next-error)
  (with-current-buffer source
    (write-region (format "[%d, %d]" (line-number-at-pos) (- (point) (line-beginning-position))) nil "report")))
