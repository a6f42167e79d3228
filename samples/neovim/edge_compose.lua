-- Neovim keeps showing a completion while you type on, and would insert it where it began.
local function up_to_cursor(item)
  local row, from = item.range:to_extmark()
  local line, to = unpack(vim.api.nvim_win_get_cursor(0))
  local typed = vim.api.nvim_get_current_line():sub(from + 1, to)
  local fits = typed == item._filter_text or vim.startswith(item.insert_text, typed)
  if line == row + 1 and to >= from and fits then
    item.range = vim.range(item.range.buf, row, from, row, to)
    return item
  end
end

vim.lsp.config('edge_compose', {
  cmd = { 'edge-compose', 'serve' },
  filetypes = { 'mail', 'text' },
  on_attach = function(_, buffer)
    vim.lsp.inline_completion.enable(true, { bufnr = buffer })
    vim.keymap.set('i', '<Tab>', function()
      if not vim.lsp.inline_completion.get({ on_accept = up_to_cursor }) then return '<Tab>' end
    end, { buffer = buffer, expr = true, desc = 'Take the ghost text' })
  end,
})
vim.lsp.enable('edge_compose')
