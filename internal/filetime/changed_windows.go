package filetime

import (
	"cmp"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Changed follows symbolic links. Where Windows does not tell, as on FAT, it gives the time of modification.
func Changed(path string) (time.Time, error) {
	if changed, ok := changeTime(path); ok {
		return changed, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}, err
	}
	return info.ModTime(), nil
}

func changeTime(path string) (changed time.Time, ok bool) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return changed, false
	}
	// Unlike os.Open, this gets in no other program's way.
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	file, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return changed, false
	}
	var basic struct {
		_          [3]int64 // it was made, read and written
		changed    windows.Filetime
		attributes int64
	}
	err = windows.GetFileInformationByHandleEx(file, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	ok = cmp.Or(err, windows.CloseHandle(file)) == nil && basic.changed != windows.Filetime{}
	return time.Unix(0, basic.changed.Nanoseconds()), ok
}
