-- Waits for the error in the open file, applies its quick fix as a user would, and writes what it saw.
local function wait_for(what, condition)
  assert(vim.wait(120000, condition, 10), 'never saw ' .. what)
end

local function errors() return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }) end

local function drive()
  wait_for('the error', function() return #errors() == 1 and errors()[1].message:find('did you mean') end)
  local found = errors()[1]
  local function line() return vim.fn.getline(found.lnum + 1) end
  local report = { line = found.lnum, column = found.col, marked = line():sub(found.col + 1, found.end_col) }

  vim.ui.select = function(items, options, choose)
    report.action = options.format_item(items[1])
    choose(items[1], 1)
  end
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, 0 })
  vim.lsp.buf.code_action()
  wait_for('the error clear', function() return #errors() == 0 end)
  report.fixed, report.errors_left = line(), #errors()
  vim.fn.writefile({ vim.fn.json_encode(report) }, 'report')
end

local succeeded, problem = pcall(drive)
if not succeeded then io.stderr:write(problem, '\n') end
vim.cmd(succeeded and 'qa!' or 'cquit')
